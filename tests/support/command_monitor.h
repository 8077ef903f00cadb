#pragma once

#include "models/server/redis/endpoint.h"

#include <QTcpSocket>

namespace scoreline {

/// Records every command that a server receives from now on, using MONITOR. It records only while this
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

/// Drops the commands that a window sends even when hidden: its heartbeat, samples of sizes, and the reads
/// of the one queue on the overview.
QByteArrayList withoutHeartbeatAndSamples(QByteArrayList commands, const QByteArray& queue);

} // namespace scoreline
