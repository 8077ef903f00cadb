#pragma once

#include "models/history/server_probe.h"
#include "models/keys/facts/key_facts.h"

#include <QHash>

namespace scoreline::history {

/// True if the key's scores are deadlines, so that a member in the past is overdue.
bool hasDeadlines(const KeyFacts& facts);

/// Takes rounds of samples. Every round counts each key. The costly measures, which are the shape, the
/// reply's size and a large set's memory, are a close look that each key gets in its turn.
class Sampler : public QObject {
public:
    struct Manner {
        /// No key gets close looks more often than this.
        Duration closeLookEvery = std::chrono::seconds(10);
        /// Otherwise, a large set's memory is scaled to its size between close looks.
        bool measuresMemoryEachRound = false;
        /// Otherwise, new keys wait for their turn too.
        bool looksCloselyAtNewKeys = false;
    };

    /// Nothing else should use the session: its connection is set to NO-TOUCH.
    Sampler(Session& session, Manner manner);

    /// It fails only with the connection. The samples' interval is left to the caller.
    Task<Round> takeRound(QList<QByteArray> keys);

    [[nodiscard]] const ServerProbe& probe() const { return m_probe; }

private:
    /// What is remembered about a key between rounds.
    struct Tracked {
        /// Nothing until the key has been described.
        std::optional<ScoreCodec> codec;
        bool hasDeadlines = false;
        bool needsDescribing = true;
        qint64 members = -1;
        /// The last measurement of memory, and the members that it was for.
        qint64 measuredBytes = 0;
        qint64 measuredMembers = 0;
        std::optional<qint64> replyBytes;
        QByteArray encoding;
        Instant closeLookAt;
        std::optional<Error> problem;
        /// A key that was refused is not asked about before this.
        Instant restsUntil;
    };
    struct Look;

    [[nodiscard]] QList<Look> plan(const QList<QByteArray>& keys, Round& round);
    Task<Done> measureNodes(QList<Look>& looks);
    Task<Done> describe(QList<Look>& looks);
    Task<Done> count(QList<Look>& looks);
    void addCounts(Look& look, QList<Command>& reads, Instant now) const;
    static void takeCounts(Look& look, const QList<Result<Reply>>& replies);
    Task<Done> lookCloser(QList<Look>& looks);
    void addCloserReads(Look& look, QList<Command>& reads) const;
    static void takeCloserReads(Look& look, const QList<Result<Reply>>& replies);
    Task<Done> countShapes(QList<Look>& looks);

    Session& m_session;
    Manner m_manner;
    ServerProbe m_probe;
    /// The server whose keys are tracked.
    ServerFingerprint m_server;
    /// Shared with the looks of a round under way.
    QHash<QByteArray, std::shared_ptr<Tracked>> m_tracked;
};

} // namespace scoreline::history
