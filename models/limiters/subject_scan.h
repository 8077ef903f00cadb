#pragma once

#include "models/limiters/rate_window.h"
#include "models/limiters/subject_census.h"

namespace scoreline::limiters {

/// Which keys are subjects, and what they are judged by.
struct SubjectQuery {
    bool operator==(const SubjectQuery&) const = default;

    QByteArray glob;
    WindowRule rule;
    /// The unit that `rule` is in.
    ScoreCodec codec;
};

/// One pass over the subjects, in bounded steps. It only reads: SCAN, two counts for each key, and the
/// memory of a sample. A key that holds more than its window is counted in the other units too.
class SubjectScan {
public:
    SubjectScan(Session& session, SubjectQuery query);

    /// A step that fails or is dropped may be taken again.
    Task<Done> step();
    [[nodiscard]] const SubjectCensus& census() const { return m_census; }

private:
    Task<QList<WindowSubject>> addOtherUnits(QList<WindowSubject> subjects, QList<qsizetype> unclear);
    Task<Done> count(QList<QByteArray> keys);

    Session* m_session;
    SubjectQuery m_query;
    SubjectCensus m_census;
    QByteArray m_cursor = "0";
    /// The unit of most requests in the last step, which is asked about first.
    ScoreCodec m_usualCodec;
    qint64 m_sampled = 0;
};

struct SubjectRow {
    [[nodiscard]] QString nextSlotText() const;
    [[nodiscard]] QString timeToLiveText() const;

    WindowSubject subject;
    /// Nothing if the key could not be read.
    std::optional<WindowStatus> status;
};

/// Reads these subjects as they are now, and puts the fullest first.
Task<QList<SubjectRow>> readSubjects(Session& session, SubjectQuery query, QList<WindowSubject> subjects);

} // namespace scoreline::limiters
