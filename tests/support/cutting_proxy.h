#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/endpoint.h"

#include <QTcpServer>

namespace scoreline {

/// A proxy for a real server that counts the commands of all its clients, and cuts the connection at a chosen
/// one. It works only while this thread's event loop runs.
class CuttingProxy {
public:
    struct Cut {
        /// The zero-based index of the command, since the last call of expect().
        qsizetype step = 0;
        /// Whether the server still gets that command. No reply to it arrives either way.
        bool isDelivered = false;
        /// Whether later connections are rejected.
        bool staysDown = false;
    };

    explicit CuttingProxy(Login target);

    /// Restarts the count.
    void expect(std::optional<Cut> cut);

    [[nodiscard]] Login login() const;
    [[nodiscard]] const QList<Command>& steps() const { return m_steps; }
    [[nodiscard]] bool hasCut() const { return m_hasCut; }

private:
    void relay(QTcpSocket* client);

    Login m_target;
    std::optional<Cut> m_cut;
    bool m_hasCut = false;
    QList<Command> m_steps;
    QTcpServer m_listener;
};

} // namespace scoreline
