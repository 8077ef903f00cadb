#pragma once

#include "models/health/overview/checkup.h"
#include "models/health/overview/queue_monitor.h"
#include "models/health/overview/subject_trends.h"

namespace scoreline::health {

/// The live status of one connection. Every part of the window that shows a status takes it from here.
class Overview : public QObject {
    Q_OBJECT

public:
    Overview(Session& session, KeyCatalog& catalog, history::KeyHistory& history,
             indexes::Reconciliations& reconciliations);

    /// Scans, and reads every status again.
    void checkAgain();
    /// While it is on, problemsAppeared() reports each new problem once, and the scans go on while the window
    /// is minimised.
    void setNotifying(bool isOn);

    [[nodiscard]] const DatabaseStatus& status() const { return m_status; }
    /// When it last heard from the server, in the clock's running time.
    [[nodiscard]] Instant readAt() const { return std::max(m_checkup.checkedAt(), m_queues.sampledAt()); }
    /// nullptr if there is no such subject.
    [[nodiscard]] const Subject* subject(const QByteArray& id) const;
    /// The id of the subject that the key is part of.
    [[nodiscard]] std::optional<QByteArray> subjectIdOf(const KeyFacts& facts) const;
    /// One key of each limiter.
    [[nodiscard]] QList<KeyFacts> limiterExamples() const;
    [[nodiscard]] const Checkup& checkup() const { return m_checkup; }
    [[nodiscard]] QueueMonitor& queues() { return m_queues; }
    [[nodiscard]] const SubjectTrends& trends() const { return m_trends; }
    [[nodiscard]] bool isNotifying() const { return m_isNotifying; }
    /// True while a read that someone waits for will change the status.
    [[nodiscard]] bool isLoading() const
    {
        return m_checkup.isChecking() || m_queues.isLoading() || m_update.isActive();
    }

signals:
    void changed();
    void problemsAppeared(const QList<scoreline::health::Finding>& problems);

private:
    void listQueues();
    void updateSoon();
    void update();
    void reportNewProblems();

    std::shared_ptr<queues::QueueReader> m_reader;
    Checkup m_checkup;
    QueueMonitor m_queues;
    SubjectTrends m_trends;
    DatabaseStatus m_status;
    bool m_isNotifying = false;
    /// By subject and kind. A problem that comes and goes is reported only once.
    QHash<std::pair<QByteArray, QString>, QDeadlineTimer> m_knownProblems;
    QTimer m_update;
};

} // namespace scoreline::health
