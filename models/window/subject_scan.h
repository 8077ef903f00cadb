#pragma once

#include "models/window/rate_window.h"
#include "models/window/subject_census.h"

namespace scoreline {

/// Which keys are subjects, and what they are judged by.
struct SubjectQuery {
    bool operator==(const SubjectQuery&) const = default;

    QByteArray glob;
    WindowRule rule;
    /// The unit that `rule` is in.
    ScoreCodec codec;
    /// Whether keys whose scores look like another unit of time are read in that one.
    bool findsUnits = true;
};

/// One pass over the subjects, in bounded steps. It only reads: SCAN, a ZCOUNT for each key, and a closer
/// look at a sample of them for their memory and their unit.
class SubjectScan {
public:
    SubjectScan(Session& session, SubjectQuery query);

    /// A step that fails or is dropped may be taken again.
    Task<Done> step();
    [[nodiscard]] const SubjectCensus& census() const { return m_census; }

private:
    [[nodiscard]] QList<ScoreCodec> codecs() const;
    [[nodiscard]] Result<QList<Command>> readsFor(const QList<QByteArray>& keys, qsizetype sampled) const;
    void learnUnit(const Result<Reply>& newest);
    Task<Done> count(QList<QByteArray> keys);

    Session* m_session;
    SubjectQuery m_query;
    SubjectCensus m_census;
    QByteArray m_cursor = "0";
    QList<ScoreCodec> m_codecsSeen;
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

} // namespace scoreline
