#include "tests/support/fake_server.h"

#include <QTcpSocket>

namespace scoreline {

FakeServer::FakeServer(const QByteArray& answer)
{
    m_listener.listen(QHostAddress::LocalHost);
    QObject::connect(&m_listener, &QTcpServer::newConnection, &m_listener, [this, answer] {
        QTcpSocket* client = m_listener.nextPendingConnection();
        QObject::connect(client, &QTcpSocket::readyRead, client, [client, answer] {
            client->readAll();
            client->write(answer);
        });
    });
}

LossyProxy::LossyProxy(Login target) : m_target(std::move(target))
{
    m_listener.listen(QHostAddress::LocalHost);
    QObject::connect(&m_listener, &QTcpServer::newConnection, &m_listener,
                     [this] { relay(m_listener.nextPendingConnection()); });
}

void LossyProxy::loseReplyTo(const QByteArray& word, int skipCount)
{
    m_word = word;
    m_skipCount = skipCount;
}

Login LossyProxy::login() const
{
    Login login = m_target;
    login.endpoint.port = m_listener.serverPort();
    return login;
}

void LossyProxy::relay(QTcpSocket* client)
{
    auto* server = new QTcpSocket(client);
    server->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_target.endpoint.port));
    QObject::connect(client, &QTcpSocket::readyRead, server, [this, client, server] {
        const QByteArray request = client->readAll();
        m_wordWasSent = m_wordWasSent || (!m_word.isEmpty() && request.contains(m_word));
        server->write(request);
    });
    QObject::connect(server, &QTcpSocket::readyRead, client, [this, client, server] {
        const QByteArray reply = server->readAll();
        if (std::exchange(m_wordWasSent, false) && !reply.startsWith('-') && m_skipCount-- == 0) {
            m_word.clear();
            client->disconnectFromHost();
        } else {
            client->write(reply);
        }
    });
}

} // namespace scoreline
