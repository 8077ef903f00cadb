#pragma once

#include "models/health/overview/subject.h"
#include "models/history/key_history.h"
#include "models/history/series.h"

namespace scoreline::health {

/// Samples the indexes on the overview, and keeps the last hour of each subject: a queue's waiting jobs, or
/// an index's members.
class SubjectTrends : public QObject {
    Q_OBJECT

public:
    /// The largest indexes are sampled.
    static constexpr qsizetype maxIndexes = 100;

    SubjectTrends(Session& session, history::KeyHistory& history);

    void setSubjects(const QList<Subject>& subjects);

    /// Empty until there are two samples.
    [[nodiscard]] QList<history::Stretch> lineOf(const Subject& subject) const;
    /// The index's size, if it has been sampled after `time`.
    [[nodiscard]] std::optional<qint64> membersSince(const QByteArray& key, Instant time) const;

signals:
    void changed();

private:
    Task<Done> sampleAndRead();
    Task<Done> sampleIndexes();
    [[nodiscard]] std::chrono::milliseconds interval() const;

    Session& m_session;
    history::KeyHistory& m_history;
    QList<QByteArray> m_indexes;
    QList<QByteArray> m_queues;
    /// By the name of the series.
    QHash<QByteArray, QList<history::Stretch>> m_lines;
    Poller m_poller;
};

} // namespace scoreline::health
