#pragma once

#include "models/history/server_probe.h"
#include "models/keys/facts/key_facts.h"

#include <QHash>

namespace scoreline::history {

/// True if the key's scores are deadlines, so that a member in the past is overdue.
bool hasDeadlines(const KeyFacts& facts);

/// Takes rounds of samples. Every round counts each key. The costly measures (the shape, the reply size and
/// a large set's memory) are a detailed read, for which the keys take turns.
class Sampler : public QObject {
public:
    struct Options {
        /// The minimum time between two detailed reads of a key.
        Duration detailInterval = std::chrono::seconds(10);
        /// If false, a large set's memory is scaled from its member count between detailed reads.
        bool measuresMemoryEachRound = false;
        /// If false, new keys wait for their turn too.
        bool readsNewKeysInDetail = false;
    };

    /// Nothing else should use the session: its connection is set to NO-TOUCH.
    Sampler(Session& session, Options options);

    /// Fails only if the connection does. The caller sets each sample's interval.
    Task<Round> takeRound(QList<QByteArray> keys);

    [[nodiscard]] const ServerProbe& probe() const { return m_probe; }

private:
    /// What is remembered about a key between rounds.
    struct Tracked {
        /// `nullopt` until the key has been described.
        std::optional<ScoreCodec> codec;
        bool hasDeadlines = false;
        bool needsDescribing = true;
        qint64 members = -1;
        /// The last memory measurement, and the member count at that time.
        qint64 measuredBytes = 0;
        qint64 measuredMembers = 0;
        std::optional<qint64> replyBytes;
        QByteArray encoding;
        Instant lastDetailAt;
        std::optional<Error> problem;
        /// After a denial, the key is not read again before this time.
        Instant retryAt;
    };
    struct KeyRead;

    [[nodiscard]] QList<KeyRead> plan(const QList<QByteArray>& keys, Round& round);
    Task<Done> measureNodes(QList<KeyRead>& keyReads);
    Task<Done> describe(QList<KeyRead>& keyReads);
    Task<Done> count(QList<KeyRead>& keyReads);
    void addCounts(KeyRead& keyRead, QList<Command>& reads, Instant now) const;
    static void takeCounts(KeyRead& keyRead, const QList<Result<Reply>>& replies);
    Task<Done> readDetails(QList<KeyRead>& keyReads);
    void addDetailReads(KeyRead& keyRead, QList<Command>& reads) const;
    static void takeDetailReads(KeyRead& keyRead, const QList<Result<Reply>>& replies);
    Task<Done> countShapes(QList<KeyRead>& keyReads);

    Session& m_session;
    Options m_options;
    ServerProbe m_probe;
    /// The server whose keys are tracked.
    ServerFingerprint m_server;
    /// Shared with the round in progress.
    QHash<QByteArray, std::shared_ptr<Tracked>> m_tracked;
};

} // namespace scoreline::history
