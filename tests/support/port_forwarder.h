#pragma once

#include "models/server/redis/endpoint.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace scoreline {

/// One address in front of real servers, like a forwarded port or a hosted service. It reports "standalone"
/// even for a cluster node, and works only while this thread's event loop runs.
class PortForwarder {
public:
    explicit PortForwarder(Login target) : m_target(std::move(target))
    {
        m_listener.listen(QHostAddress::LocalHost);
        QObject::connect(&m_listener, &QTcpServer::newConnection, &m_listener,
                         [this] { relay(m_listener.nextPendingConnection()); });
    }

    /// Switches the target, and closes the open connections.
    void pointAt(Login target)
    {
        m_target = std::move(target);
        qDeleteAll(m_listener.findChildren<QTcpSocket*>(Qt::FindDirectChildrenOnly));
    }

    /// The target's login, with this port.
    [[nodiscard]] Login login() const
    {
        Login login = m_target;
        login.endpoint.port = m_listener.serverPort();
        return login;
    }

private:
    void relay(QTcpSocket* client) const
    {
        auto* server = new QTcpSocket(client);
        server->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_target.endpoint.port));
        QObject::connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
        QObject::connect(client, &QTcpSocket::readyRead, server,
                         [client, server] { server->write(client->readAll()); });
        QObject::connect(server, &QTcpSocket::readyRead, client, [client, server] {
            client->write(
                server->readAll().replace("mode\r\n$7\r\ncluster\r\n", "mode\r\n$10\r\nstandalone\r\n"));
        });
    }

    Login m_target;
    QTcpServer m_listener;
};

} // namespace scoreline
