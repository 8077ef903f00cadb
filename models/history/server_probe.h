#pragma once

#include "models/history/node_runs.h"
#include "models/history/round.h"

#include <QDeadlineTimer>
#include <QSet>

namespace scoreline::history {

/// The sampler's way to the server. It keeps its reads from counting as use of a key, remembers what the
/// server denies, and measures what the keys of a node share.
class ServerProbe : public QObject {
public:
    /// For each node.
    static constexpr qsizetype latenciesKept = 300;

    explicit ServerProbe(Session& session);

    /// One round trip.
    Task<QList<Result<Reply>>> ask(QList<Command> commands);
    /// For each key, a sample with only the measures of the node that holds it.
    Task<QList<Sample>> measure(QList<QByteArray> keys);
    /// The server's run, if it is another than the last time.
    std::optional<ServerRun> takeNewRun() { return std::exchange(m_newRun, {}); }

    /// Of the server that measure() last reached.
    [[nodiscard]] const ServerFingerprint& fingerprint() const { return m_fingerprint; }

    /// `name` is as Command::name() gives it.
    [[nodiscard]] bool allows(const QByteArray& name) const { return !m_denied.contains(name); }
    /// True if reading a key leaves its idle time alone.
    [[nodiscard]] bool leavesNoTouch() const { return m_leavesNoTouch; }
    /// Sets the connections up, if they are new.
    Task<Done> prepare();

private:
    /// Empty unless the server is a cluster, so that a failover behind one address is the same server.
    [[nodiscard]] QString nameOf(const NodeAddress& node) const;
    void noteOutcome(const QByteArray& name, const Error& error);
    void noteConnections(const QList<NodeReply>& greetings);
    Task<Sample> timeRoundTrips(QString node, QByteArray key);
    Task<Done> readRuns();

    Session& m_session;
    QSet<QByteArray> m_denied;
    bool m_isPrepared = false;
    bool m_wasDisconnected = false;
    bool m_leavesNoTouch = false;
    QMap<QString, qint64> m_connectionIds;
    NodeRuns m_runs;
    ServerFingerprint m_fingerprint;
    QDeadlineTimer m_nextFingerprint;
    std::optional<ServerRun> m_newRun;
    QMap<QString, QList<qint64>> m_latencies;
};

} // namespace scoreline::history
