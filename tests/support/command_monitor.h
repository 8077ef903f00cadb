#pragma once

#include "models/server/redis/endpoint.h"

#include <QTcpSocket>

namespace scoreline {

/// What a server is sent by all its clients from now on, as its MONITOR tells. It hears only while this
/// thread's event loop runs.
class CommandMonitor {
public:
    explicit CommandMonitor(const Login& admin);

    /// Each with its arguments: `ZCARD shop:orders`.
    [[nodiscard]] const QByteArrayList& commands() const { return m_commands; }

private:
    QByteArrayList m_commands;
    QTcpSocket m_socket;
};

/// Leaves out what a window sends also when nothing of it is in sight: its heartbeat, and the samples for the
/// open key's history.
QByteArrayList withoutHeartbeatAndSamples(QByteArrayList commands, const QByteArray& openKey);

} // namespace scoreline
