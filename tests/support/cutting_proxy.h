#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/endpoint.h"

#include <QTcpServer>

namespace scoreline {

/// Stands in front of a real server, counts the commands of all its callers, and cuts the connection at one
/// of them. It works only while this thread's event loop runs.
class CuttingProxy {
public:
    struct Cut {
        /// From 0, since the last call of expect().
        qsizetype step = 0;
        /// Whether the server still gets that command. No reply to it arrives either way.
        bool isDelivered = false;
        /// Whether further connections are turned away.
        bool staysDown = false;
    };

    explicit CuttingProxy(Login target);

    /// Starts counting anew.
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
