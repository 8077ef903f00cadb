#include "models/server/redis/transport.h"

#include "models/server/redis/ssh_relay.h"
#include "models/server/redis/tls_setup.h"

#include <QDir>
#include <QLocalSocket>
#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslSocket>
#include <QTimer>

namespace scoreline::inline server {
namespace {

/// A server without TLS takes the handshake for an incomplete command, and waits without an error.
constexpr std::chrono::milliseconds plainProbeDelay = 700ms;
/// ssh closes the stream a moment before it says why.
constexpr std::chrono::milliseconds sshErrorDelay = 500ms;

} // namespace

Transport::Transport(Login login, QObject* parent) : QObject(parent), m_login(std::move(login)) {}

Transport::~Transport()
{
    abort();
}

void Transport::open()
{
    if (!m_login.endpoint.socketPath.isEmpty()) {
        openSocketFile();
    } else if (const Result<Done> started = openNetwork(); !started) {
        report(started.error());
    }
    connect(m_device, &QIODevice::readyRead, this, &Transport::readable, Qt::QueuedConnection);
    const auto noteBacklog = [this] {
        if ((m_tls != nullptr ? m_tls->encryptedBytesToWrite() : m_device->bytesToWrite()) > 0) {
            QMetaObject::invokeMethod(this, &Transport::advanced, Qt::QueuedConnection);
        }
    };
    if (m_tls != nullptr) {
        connect(m_tls, &QSslSocket::encryptedBytesWritten, this, noteBacklog);
    } else {
        connect(m_device, &QIODevice::bytesWritten, this, noteBacklog);
    }
}

void Transport::write(const QByteArray& bytes)
{
    // The failure signal is already queued.
    if (m_hasEnded) {
        return;
    }
    m_device->write(bytes);
    // Otherwise the bytes would wait for the next turn of the event loop.
    static_cast<void>(m_local != nullptr ? m_local->flush() : m_network->flush());
}

QByteArray Transport::readAll()
{
    const QByteArray bytes = m_device->bytesAvailable() > 0 ? m_device->readAll() : QByteArray();
    m_hasReceivedData = m_hasReceivedData || !bytes.isEmpty();
    return bytes;
}

void Transport::limitReadAhead(qint64 bytes)
{
    m_local != nullptr ? m_local->setReadBufferSize(bytes) : m_network->setReadBufferSize(bytes);
}

void Transport::abort()
{
    m_hasEnded = true;
    if (m_device != nullptr) {
        m_device->disconnect(this);
        m_local != nullptr ? m_local->abort() : m_network->abort();
    }
}

QString Transport::timeoutRemedy() const
{
    if (m_hasReceivedData) {
        return tr("Check the network, and that the server is not paused or overloaded.");
    }
    if (m_ssh != nullptr) {
        return tr("Check that ssh connects without a prompt, or increase the timeout.");
    }
    return m_tls != nullptr
               ? tr("Check that it is a Redis server with TLS, and that it is not paused or overloaded.")
               : tr("Check that it is a Redis server without TLS, and that it is not paused or overloaded.");
}

void Transport::openSocketFile()
{
    m_device = m_local = new QLocalSocket(this);
    connect(m_local, &QLocalSocket::connected, this, &Transport::opened, Qt::QueuedConnection);
    connect(m_local, &QLocalSocket::errorOccurred, this, [this](QLocalSocket::LocalSocketError error) {
        const QString address = m_login.endpoint.address();
        if (error == QLocalSocket::PeerClosedError) {
            report({ErrorKind::Unreachable, tr("%1 closed the connection.").arg(address),
                    tr("Check that the server is running.")});
        } else if (error == QLocalSocket::SocketAccessError) {
            report({ErrorKind::Unreachable,
                    tr("You do not have permission to use the socket %1.").arg(address),
                    tr("Check the server's unixsocketperm, and your groups.")});
        } else {
            report({ErrorKind::Unreachable, tr("Nothing is listening at %1.").arg(address),
                    tr("Start the server, or check its unixsocket setting.")});
        }
    });
    // Qt would look for a relative name in the folder of temporary files.
    m_local->connectToServer(QDir().absoluteFilePath(m_login.endpoint.socketPath));
}

Result<Done> Transport::openNetwork()
{
    const Endpoint& endpoint = m_login.endpoint;
    m_tls = endpoint.tls ? new QSslSocket(this) : nullptr;
    m_device = m_network = m_tls != nullptr ? m_tls : new QTcpSocket(this);
    m_network->setProxy(QNetworkProxy::NoProxy);
    connect(m_network, &QTcpSocket::errorOccurred, this, &Transport::reportSocketError);
    if (const Result<Done> prepared = m_tls != nullptr ? prepareTls() : Done{}; !prepared) {
        return prepared;
    }
    if (endpoint.sshDestination.isEmpty()) {
        connect(m_network, &QTcpSocket::connected, this, [this] {
            m_network->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            m_network->setSocketOption(QAbstractSocket::KeepAliveOption, 1);
            QMetaObject::invokeMethod(this, &Transport::reachServer, Qt::QueuedConnection);
        });
        m_network->connectToHost(endpoint.host, static_cast<quint16>(endpoint.port));
        return Done{};
    }
    m_ssh = new SshRelay(endpoint, this);
    connect(m_ssh, &SshRelay::ended, this, [this] {
        if (const std::optional<Error> problem = m_ssh->problem()) {
            report(*problem);
        }
    });
    return m_ssh->start().map([this](qintptr descriptor) {
        m_network->setSocketDescriptor(descriptor);
        QMetaObject::invokeMethod(this, &Transport::reachServer, Qt::QueuedConnection);
        return Done{};
    });
}

Result<Done> Transport::prepareTls()
{
    connect(m_tls, &QSslSocket::encrypted, this, &Transport::opened, Qt::QueuedConnection);
    connect(m_tls, &QSslSocket::sslErrors, this, [this](const QList<QSslError>& problems) {
        if (m_login.endpoint.tls->verifies) {
            report(explainCertificate(problems.first(), m_login.endpoint.address(), expectedName()));
        }
    });
    return tlsConfigurationFor(m_login).map([this](const QSslConfiguration& configuration) {
        m_tls->setSslConfiguration(configuration);
        return Done{};
    });
}

void Transport::reachServer()
{
    if (m_hasEnded) {
        return;
    }
    if (m_tls == nullptr) {
        emit opened();
        return;
    }
    m_tls->setPeerVerifyName(expectedName());
    m_tls->startClientEncryption();
    QTimer::singleShot(plainProbeDelay, this, &Transport::probeForPlainServer);
}

void Transport::probeForPlainServer()
{
    if (m_hasEnded || m_tls->isEncrypted()) {
        return;
    }
    // Only the address, so that no secret can go out unencrypted.
    Login bare{.endpoint = m_login.endpoint};
    bare.endpoint.tls.reset();
    auto* probe = new Transport(bare, this);
    connect(probe, &Transport::opened, this, [probe] { probe->write("PING\r\n"); });
    connect(probe, &Transport::failed, probe, &QObject::deleteLater);
    connect(probe, &Transport::readable, this, [this, probe] {
        const QByteArray answer = probe->readAll();
        probe->deleteLater();
        if (!m_tls->isEncrypted() && (answer.startsWith('+') || answer.startsWith('-'))) {
            report({ErrorKind::Unreachable, tr("%1 answers without TLS.").arg(m_login.endpoint.address()),
                    tr("Switch TLS off for this connection, or give the server's TLS port.")});
        }
    });
    probe->open();
}

void Transport::report(const Error& reason)
{
    if (!std::exchange(m_hasEnded, true)) {
        QMetaObject::invokeMethod(
            this, [this, reason] { emit failed(reason); }, Qt::QueuedConnection);
    }
}

void Transport::reportSocketError()
{
    if (m_ssh != nullptr && m_ssh->isRunning()) {
        QTimer::singleShot(sshErrorDelay, this, [this, reason = socketError()] { report(reason); });
    } else {
        report(socketError());
    }
}

Error Transport::socketError() const
{
    const QString address = m_login.endpoint.address();
    const QAbstractSocket::SocketError error = m_network->error();
    if (error == QAbstractSocket::ConnectionRefusedError) {
        return {ErrorKind::Unreachable, tr("Nothing is listening at %1.").arg(address),
                tr("Start the server, or check the host and the port.")};
    }
    if (error == QAbstractSocket::HostNotFoundError) {
        return {ErrorKind::Unreachable, tr("The host of %1 was not found.").arg(address),
                tr("Check its spelling and your network.")};
    }
    // Under TLS 1.3 the handshake ends before the server has verified the client.
    if (m_tls != nullptr && !m_hasReceivedData &&
        (m_tls->sessionProtocol() == QSsl::TlsV1_3 || m_tls->errorString().contains("alert"))) {
        const bool hasCertificate = !m_login.endpoint.tls->certificateFile.isEmpty();
        return {ErrorKind::Unreachable,
                tr("%1 ended the TLS connection before its first reply.").arg(address),
                hasCertificate ? tr("Check that the server trusts the CA of your client certificate.")
                               : tr("It may need a client certificate and key.")};
    }
    if (error == QAbstractSocket::RemoteHostClosedError) {
        return {ErrorKind::Unreachable, tr("%1 closed the connection.").arg(address),
                m_hasReceivedData || m_tls != nullptr
                    ? tr("Check that the server is running.")
                    : tr("Check that the server is running, and that this port does not need TLS.")};
    }
    if (error == QAbstractSocket::SslHandshakeFailedError) {
        return {ErrorKind::Unreachable, tr("TLS with %1 failed: %2.").arg(address, m_network->errorString()),
                tr("If this port does not use TLS, switch TLS off for this connection.")};
    }
    return {ErrorKind::Unreachable,
            tr("The connection to %1 failed: %2.").arg(address, m_network->errorString()),
            error == QAbstractSocket::SslInvalidUserDataError
                ? tr("Check that the key belongs to the client certificate.")
                : tr("Check your network and the server.")};
}

QString Transport::expectedName() const
{
    const QString& given = m_login.endpoint.tls->serverName;
    return given.isEmpty() ? m_login.endpoint.host : given;
}

} // namespace scoreline::inline server
