#pragma once

#include "models/limiters/limiter.h"
#include "models/limiters/subject_totals.h"
#include "models/server/redis/cursor_walk.h"

namespace scoreline::limiters {

/// Which keys are subjects, and the rule that applies to them.
struct SubjectQuery {
    bool operator==(const SubjectQuery&) const = default;

    QByteArray glob;
    LimiterRule rule;
    /// The unit that `rule` is in.
    ScoreCodec codec;
};

/// One scan of the subjects, in bounded steps. It only reads: SCAN, two counts per key, and MEMORY USAGE for
/// a sample. A key with members outside its window is also counted in the other units.
class SubjectScan {
public:
    SubjectScan(Session& session, SubjectQuery query);

    /// A step that fails or is cancelled can be retried.
    Task<Done> step();
    [[nodiscard]] const SubjectTotals& totals() const { return m_totals; }

private:
    Task<QList<LimiterSubject>> addOtherUnits(QList<LimiterSubject> subjects, QList<qsizetype> unclear);
    Task<Done> count(QList<QByteArray> keys);

    Session* m_session;
    SubjectQuery m_query;
    SubjectTotals m_totals;
    CursorWalk m_walk;
    /// The most common unit in the last step, which is tried first.
    ScoreCodec m_commonCodec;
    qint64 m_sampled = 0;
};

struct SubjectRow {
    [[nodiscard]] QString nextSlotText() const;
    [[nodiscard]] QString timeToLiveText() const;

    LimiterSubject subject;
    /// nullopt if the key could not be read.
    std::optional<LimiterStatus> status;
};

/// Reads the current status of these subjects, and sorts them by highest usage.
Task<QList<SubjectRow>> readSubjects(Session& session, SubjectQuery query, QList<LimiterSubject> subjects);

} // namespace scoreline::limiters
