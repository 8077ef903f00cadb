#pragma once

#include <QCoreApplication>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTimer>

#include <functional>

namespace scoreline {

/// Holds back what the server says, by a time that can be changed.
class DelayingProxy {
public:
    explicit DelayingProxy(int target)
    {
        m_listener.listen(QHostAddress::LocalHost);
        QObject::connect(&m_listener, &QTcpServer::newConnection, &m_listener, [this, target] {
            QTcpSocket* client = m_listener.nextPendingConnection();
            auto* server = new QTcpSocket(client);
            server->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(target));
            server->waitForConnected();
            client->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            server->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            QObject::connect(client, &QTcpSocket::readyRead, server,
                             [=] { server->write(client->readAll()); });
            QObject::connect(server, &QTcpSocket::readyRead, client, [this, client, server] {
                QTimer::singleShot(delay, Qt::PreciseTimer, client,
                                   [client, bytes = server->readAll()] { client->write(bytes); });
            });
        });
    }

    [[nodiscard]] int port() const { return m_listener.serverPort(); }

    std::chrono::milliseconds delay{};

private:
    QTcpServer m_listener;
};

inline void spinUntil(const std::function<bool()>& condition)
{
    while (!condition()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

} // namespace scoreline
