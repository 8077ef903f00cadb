#pragma once

#include "models/queues/workers/worker.h"

#include <QRandomGenerator>

namespace scoreline::queues {

struct PracticeWorkerOptions {
    [[nodiscard]] Result<Done> validate() const;

    /// The average. Each job takes between 0.5 and 1.5 times this long.
    Duration jobTime = std::chrono::seconds(2);
    /// From 0 to 1.
    double failureShare = 0.1;
    Span lease = std::chrono::seconds(10);
};

/// Workers that simulate the work, but really claim, complete and fail the jobs. Each has its own connection.
class PracticeWorkers : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype maxWorkers = 16;

    explicit PracticeWorkers(Session& session) : m_session(session) {}

    /// Fails if the workers' first claim would fail. Workers on another queue release their jobs and stop.
    Task<Done> start(KeyFacts queue, qsizetype size, Force force);
    /// Workers that are removed release their jobs.
    void resize(qsizetype size);
    /// Applies from the next job on. Changing the lease restarts the workers.
    void setOptions(const PracticeWorkerOptions& options);
    /// Crashes a worker that holds a job, now or at the next claim, and starts a replacement.
    void crashOne();
    /// Stops every worker immediately, and returns the leases that they held.
    [[nodiscard]] QList<Lease> stopAll();

    [[nodiscard]] qsizetype size() const;
    [[nodiscard]] qsizetype leaseCount() const;
    [[nodiscard]] const KeyFacts& queue() const { return m_queue; }
    [[nodiscard]] const PracticeWorkerOptions& options() const { return m_options; }

signals:
    void sizeChanged();
    void crashed(const QString& worker, const QByteArray& job);
    void failed(const scoreline::Error& error);

private:
    struct Entry {
        std::unique_ptr<Session> session;
        std::unique_ptr<Worker> worker;
        TaskSlot running;
        bool isLeaving = false;
    };

    void addWorker();
    void crashIfPending();
    Task<Done> simulateJob(std::stop_token stop);

    Session& m_session;
    KeyFacts m_queue;
    Force m_force = Force::No;
    PracticeWorkerOptions m_options;
    QRandomGenerator m_random = QRandomGenerator::securelySeeded();
    int m_startedCount = 0;
    bool m_crashPending = false;
    std::list<Entry> m_entries;
};

} // namespace scoreline::queues
