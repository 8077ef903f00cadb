#pragma once

#include "models/history/node_runs.h"
#include "models/history/round.h"

namespace scoreline::history {

/// The sampler's access to the server. It sets CLIENT NO-TOUCH and takes the
/// per-node measures.
class ServerProbe : public QObject {
public:
    /// For each node.
    static constexpr qsizetype latenciesKept = 300;

    explicit ServerProbe(Session& session);

    /// One round trip.
    Task<QList<Result<Reply>>> ask(QList<Command> commands);
    /// For each key, a sample with only the measures of the node that holds it.
    Task<QList<Sample>> measure(QList<QByteArray> keys);
    /// The server's run, if it has changed since the last call.
    std::optional<ServerRun> takeNewRun() { return std::exchange(m_newRun, {}); }

    /// Identifies the server that measure() last reached.
    [[nodiscard]] const ServerFingerprint& fingerprint() const { return m_fingerprint; }

    /// `name` is in the form of Command::name().
    [[nodiscard]] bool allows(const QByteArray& name) const
    {
        return !m_session.permissions.isReadDenied(name);
    }
    /// True if reads do not reset a key's idle time.
    [[nodiscard]] bool preservesIdleTime() const { return m_preservesIdleTime; }
    /// Sets up any new connections.
    Task<Done> prepare();

private:
    /// Empty outside a cluster, so that a failover behind one address counts as the same server.
    [[nodiscard]] QString nameOf(const NodeAddress& node) const;

    void noteConnections(const QList<NodeReply>& helloReplies);
    Task<Sample> timeRoundTrips(QString node, QByteArray key);
    Task<Done> readRuns();

    Session& m_session;

    bool m_isPrepared = false;
    bool m_wasDisconnected = false;
    /// Outlasts a reconnect, at which the session forgets its denials.
    bool m_wasInfoDenied = false;
    bool m_preservesIdleTime = false;
    QMap<QString, qint64> m_connectionIds;
    NodeRuns m_runs;
    ServerFingerprint m_fingerprint;
    QDeadlineTimer m_nextFingerprint;
    std::optional<ServerRun> m_newRun;
    QMap<QString, QList<qint64>> m_latencies;
};

} // namespace scoreline::history
