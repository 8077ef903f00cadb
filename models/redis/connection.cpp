#include "models/redis/connection.h"

#include "models/core/time_text.h"

#include <QNetworkProxy>
#include <QPointer>
#include <QTcpSocket>

namespace scoreline {
namespace {

/// A flood of messages is read in pieces, with the event loop running between them. The rest waits at the
/// server, which has a limit of its own.
constexpr qint64 mostMessageBytesAtOnce = qint64{64} * 1024;

bool isMessage(const Reply& reply)
{
    return (reply.size() == 3 && reply.at(0).bytes == "message") ||
           (reply.size() == 4 && reply.at(0).bytes == "pmessage");
}

} // namespace

Connection::Connection(Endpoint endpoint, std::chrono::milliseconds timeout, QObject* parent)
    : QObject(parent), m_endpoint(std::move(endpoint)), m_socket(new QTcpSocket(this))
{
    m_socket->setProxy(QNetworkProxy::NoProxy);
    m_silence.setSingleShot(true);
    m_silence.setInterval(timeout);
    connect(&m_silence, &QTimer::timeout, this, [this, timeout] {
        close(Error(
            ErrorKind::Unreachable,
            tr("%1 did not answer within %2.").arg(m_endpoint.address(), durationText(timeout)),
            tr("Check that it is a Redis server without TLS, and that it is not paused or overloaded.")));
    });
    connect(m_socket, &QTcpSocket::connected, this, [this] {
        m_socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        m_silence.stop();
        emit opened();
    });
    // Queued, because the receivers may delete this connection, which the socket would not survive.
    connect(m_socket, &QTcpSocket::readyRead, this, &Connection::readReplies, Qt::QueuedConnection);
    connect(m_socket, &QTcpSocket::errorOccurred, this, [this] {
        const Error reason = socketError();
        QMetaObject::invokeMethod(
            this, [this, reason] { close(reason); }, Qt::QueuedConnection);
    });
}

Connection::~Connection()
{
    m_socket->disconnect(this);
}

void Connection::open()
{
    m_silence.start();
    m_socket->connectToHost(m_endpoint.host, static_cast<quint16>(m_endpoint.port));
}

void Connection::send(const QList<Command>& commands, Callback callback)
{
    QByteArray bytes;
    bool subscribes = false;
    for (const Command& command : commands) {
        subscribes = subscribes || command.arguments().first().endsWith("SUBSCRIBE");
        bytes += encodeCommand(command.arguments());
    }
    m_waiting.push_back({commands.size(), {}, std::move(callback), subscribes});
    if (!m_silence.isActive()) {
        m_silence.start();
    }
    m_socket->write(bytes);
    // Otherwise the bytes would wait for the next turn of the event loop.
    m_socket->flush();
}

void Connection::close(const Error& reason)
{
    if (std::exchange(m_closed, true)) {
        return;
    }
    m_silence.stop();
    m_socket->abort();
    std::deque<Batch> unanswered = std::exchange(m_waiting, {});
    const QPointer<Connection> alive(this);
    emit lost(reason);
    for (Batch& batch : unanswered) {
        if (alive) {
            batch.callback(std::move(batch.replies), reason);
        }
    }
}

void Connection::readReplies()
{
    if (m_closed || m_socket->bytesAvailable() == 0) {
        return;
    }
    Result<QList<Reply>> replies = m_reader.feed(m_socket->readAll());
    if (!replies) {
        close(replies.error());
        return;
    }
    m_silence.start();
    const QPointer<Connection> alive(this);
    for (Reply& reply : *replies) {
        take(std::move(reply));
        if (!alive || m_closed) {
            return;
        }
    }
    if (m_waiting.empty()) {
        m_silence.stop();
    }
}

void Connection::take(Reply reply)
{
    if (m_isSubscribed && isMessage(reply)) {
        emit messageReceived(reply.at(reply.size() - 2).bytes, reply.at(reply.size() - 1).bytes);
        return;
    }
    if (m_waiting.empty()) {
        close(Error(ErrorKind::Unreachable, tr("%1 sent a reply to no command.").arg(m_endpoint.address()),
                    tr("Check the host and the port.")));
        return;
    }
    if (m_waiting.front().subscribes && reply.at(0).bytes.endsWith("subscribe")) {
        m_isSubscribed = true;
        m_socket->setReadBufferSize(mostMessageBytesAtOnce);
    }
    m_waiting.front().replies.append(std::move(reply));
    if (m_waiting.front().replies.size() == m_waiting.front().expected) {
        Batch batch = std::move(m_waiting.front());
        m_waiting.pop_front();
        batch.callback(std::move(batch.replies), std::nullopt);
    }
}

Error Connection::socketError() const
{
    const QString address = m_endpoint.address();
    switch (m_socket->error()) {
    case QAbstractSocket::ConnectionRefusedError:
        return {ErrorKind::Unreachable, tr("Nothing is listening at %1.").arg(address),
                tr("Start the server, or check the host and the port.")};
    case QAbstractSocket::HostNotFoundError:
        return {ErrorKind::Unreachable, tr("The host of %1 was not found.").arg(address),
                tr("Check its spelling and your network.")};
    case QAbstractSocket::RemoteHostClosedError:
        return {ErrorKind::Unreachable, tr("%1 closed the connection.").arg(address),
                tr("Check that the server is running, and that this port does not need TLS.")};
    default:
        return {ErrorKind::Unreachable,
                tr("The connection to %1 failed: %2.").arg(address, m_socket->errorString()),
                tr("Check your network and the server.")};
    }
}

} // namespace scoreline
