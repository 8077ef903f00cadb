#pragma once

#include "models/health/overview/subject.h"
#include "models/history/key_history.h"
#include "models/history/series.h"

namespace scoreline::health {

/// Samples the overview's subjects other than queues, and keeps the last hour of each subject: a queue's
/// waiting jobs, or the others' members.
class SubjectTrends : public QObject {
    Q_OBJECT

public:
    /// Of single keys, and again of families. The largest are sampled.
    static constexpr qsizetype maxSampled = 100;

    SubjectTrends(Session& session, history::KeyHistory& history);

    void setSubjects(const QList<Subject>& subjects);
    /// Stores the families' totals from a check, which costs the server nothing more.
    void sampleFamilies(QList<KeyGroup> groups, Instant checkedAt, Duration checkInterval);

    /// Empty until there are two samples.
    [[nodiscard]] QList<history::Stretch> lineOf(const Subject& subject) const;
    /// The key's size, if it has been sampled after `time`.
    [[nodiscard]] std::optional<qint64> membersSince(const QByteArray& key, Instant time) const;

signals:
    void changed();

private:
    Task<Done> sampleAndRead();
    Task<Done> sampleKeys();
    [[nodiscard]] std::chrono::milliseconds interval() const;

    Session& m_session;
    history::KeyHistory& m_history;
    QList<QByteArray> m_keys;
    QList<QByteArray> m_families;
    Instant m_familiesSampledAt;
    TaskSlot m_storing;
    QList<QByteArray> m_queues;
    /// By the name of the series.
    QHash<QByteArray, QList<history::Stretch>> m_lines;
    Poller m_poller;
};

} // namespace scoreline::health
