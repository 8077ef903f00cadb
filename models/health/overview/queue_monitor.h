#pragma once

#include "models/base/async/poller.h"
#include "models/health/doctor/queue_findings.h"
#include "models/history/sample_store.h"
#include "models/queues/job_source_factory.h"

#include <list>

namespace scoreline::health {

/// Keeps one status for each queue up to date, and stores its samples. A view that shows a queue reads
/// through it, and so shows the same.
class QueueMonitor : public QObject {
    Q_OBJECT

public:
    QueueMonitor(std::shared_ptr<queues::QueueReader> reader, history::SampleStore& store);

    /// One key of each queue on the overview.
    void setQueues(const QList<KeyFacts>& keys);
    /// The source of the key's queue, which is then monitored until another queue is opened. A key that is
    /// not a queue gets a source that nothing else uses.
    std::shared_ptr<queues::JobSource> open(const KeyFacts& facts);
    /// Reads a source that open() returned, and publishes its status.
    Task<queues::QueueStatus> read(std::shared_ptr<queues::JobSource> source);
    void readSoon() { m_poller.readSoon(); }

    /// The queues on the overview.
    [[nodiscard]] QList<QueueReading> readings() const;
    /// The same queues, by their keys.
    [[nodiscard]] QList<std::shared_ptr<queues::JobSource>> sources() const;
    [[nodiscard]] QueueReading readingOf(const QueueAddress& queue) const;
    [[nodiscard]] std::chrono::milliseconds interval() const;
    [[nodiscard]] bool isLoading() const { return m_poller.isBehind() || m_isConfirming; }
    [[nodiscard]] Instant sampledAt() const { return m_lastSampleAt; }

signals:
    void changed();
    /// A round of samples is in the history file.
    void sampled();

private:
    struct Monitored {
        std::shared_ptr<queues::JobSource> source;
        std::optional<Result<queues::QueueStatus>> status;
        /// A view that reads it spares the monitor's own read.
        QDeadlineTimer freshUntil;
        bool isListed = false;
        bool isGuess = false;
        bool isSeeded = false;
    };

    Monitored& add(const KeyFacts& facts, const QueueAddress& address);
    void removeUnused();
    Task<Done> readAll();
    /// Returns false if no queue needs one.
    bool scheduleSecondLook();
    void storeSamples();

    std::shared_ptr<queues::QueueReader> m_reader;
    history::SampleStore& m_store;
    QHash<QueueAddress, Monitored> m_queues;
    std::optional<QueueAddress> m_open;
    /// A queue that has just been found awaits its second look.
    bool m_isConfirming = false;
    QTimer m_secondLook;
    Instant m_lastSampleAt;
    std::list<TaskSlot> m_seeding;
    TaskSlot m_storing;
    Poller m_poller;
};

} // namespace scoreline::health
