#pragma once

#include "models/base/async/concurrent_task.h"
#include "models/limiters/kinds/limiter_reader.h"
#include "models/limiters/subjects/subject_totals.h"
#include "models/server/redis/cursor_walk.h"

namespace scoreline::limiters {

/// Which keys are subjects.
struct SubjectQuery {
    bool operator==(const SubjectQuery&) const = default;

    QByteArray glob;
    /// For plain sorted sets. Any other key has the rule of its own name and pattern.
    KnownRule rule;
    /// The unit that `rule` is in.
    ScoreCodec codec;
    /// As TYPE names it. Empty for keys of any type.
    QByteArray type = "zset";
};

/// One scan of the subjects, in bounded steps. It only reads: SCAN, two small reads for each key, and MEMORY
/// USAGE for a sample.
class SubjectScan {
public:
    SubjectScan(Session& session, SubjectQuery query);

    /// A step that fails or is cancelled can be retried.
    Task<Done> step();
    [[nodiscard]] const SubjectTotals& totals() const { return m_totals; }
    /// True if it has met a plain sorted set.
    [[nodiscard]] bool hasSortedSets() const { return m_hasSortedSets; }

private:
    /// The subjects among some keys, and the keys that turned out to be of another kind.
    struct Counted {
        QList<LimiterSubject> subjects;
        QList<QByteArray> others;
    };

    [[nodiscard]] std::unique_ptr<ConcurrentTask<Reply>> readNames(const CursorWalk& walk,
                                                                   Origin origin) const;
    Task<QList<LimiterSubject>> countInParts(QList<QByteArray> keys);
    Task<QList<LimiterSubject>> count(QList<QByteArray> keys);
    Task<Counted> countSortedSets(QList<QByteArray> keys);
    Task<Counted> countOtherKinds(QList<QByteArray> keys);

    Session* m_session;
    SubjectQuery m_query;
    SubjectTotals m_totals;
    CursorWalk m_walk;
    /// The next step's SCAN, which is sent early.
    std::unique_ptr<ConcurrentTask<Reply>> m_nextNames;
    LimiterReader m_reader;
    /// The most common type and unit in the last step, which are tried first.
    QByteArray m_commonType;
    ScoreCodec m_commonCodec;
    std::shared_ptr<const LimiterLayout> m_lastLayout;
    qint64 m_sampled = 0;
    bool m_hasSortedSets = false;
};

struct SubjectRow {
    LimiterSubject subject;
    KeyFacts facts;
    /// nullopt if the key could not be read.
    std::optional<Quota> quota;
};

/// Reads the current quotas of these subjects, and sorts them by highest usage.
Task<QList<SubjectRow>> readSubjects(Session& session, SubjectQuery query, QList<LimiterSubject> subjects);

} // namespace scoreline::limiters
