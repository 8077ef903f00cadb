#pragma once

#include "models/base/async/task_slot.h"
#include "models/queues/jobs/job_operations.h"

#include <QTimer>

#include <list>
#include <stop_token>

namespace scoreline::queues {

/// Runs one job. An error fails the attempt, except that two kinds release the job instead: Stopped, and
/// Storage, which means that no job can run and also ends the worker. `stop` asks the handler to end early.
using JobHandler = std::function<Task<Done>(ClaimedJob job, std::stop_token stop)>;

struct WorkerSettings {
    QString owner;
    qint64 concurrency = 1;
    std::optional<Span> lease;
    /// End when nothing is due or claimed.
    bool untilEmpty = false;
    /// How long this worker waits before it recovers an expired lease.
    Duration recoveryDelay{};
    Force force = Force::No;
};

struct WorkerTally {
    qint64 done = 0;
    /// Attempts, not jobs.
    qint64 failed = 0;
    qint64 released = 0;
    /// Taken from this worker while it held them: recovered or cancelled.
    qint64 lost = 0;
    qint64 recovered = 0;
};

/// Claims due jobs, renews their leases while a handler runs, reports each outcome, and recovers expired
/// leases. It survives lost connections. Destroying it acts like a crash: its leases are left to expire.
class Worker : public QObject {
    Q_OBJECT

public:
    Worker(Session& session, KeyFacts queue, WorkerSettings settings, JobHandler handler);

    /// Ends after stop(), on a permanent error such as a denial, or on an empty queue with `untilEmpty`.
    Task<Done> run();
    /// Stops claiming. Handlers still running after `grace` are asked to end.
    void stop(std::chrono::milliseconds grace);

    [[nodiscard]] const WorkerTally& tally() const { return m_tally; }
    [[nodiscard]] const QString& owner() const { return m_settings.owner; }
    [[nodiscard]] QList<Lease> leases() const;

signals:
    void claimed();
    /// `cause` is empty unless the attempt failed.
    void jobEnded(const scoreline::queues::ClaimedJob& job, const scoreline::queues::Acknowledgement& answer,
                  const QString& cause);
    /// Emitted once when a transient error begins. The worker keeps retrying.
    void retrying(const scoreline::Error& error);

private:
    struct ActiveJob {
        ClaimedJob job;
        QDeadlineTimer renewal;
        std::stop_source stop;
        std::optional<Result<Done>> outcome;
        bool isReported = false;
        TaskSlot work;
    };

    Task<Done> runIteration();
    Task<Done> reportEndedJobs();
    Task<Done> renewLeases();
    Task<Done> claim();
    Task<Done> pollQueue();
    Task<Done> sleepUpTo(std::chrono::milliseconds longest);
    void begin(const ClaimedJob& job);
    void count(ActiveJob& active, const Acknowledgement& answer);
    void handleError(const Error& error);
    [[nodiscard]] std::chrono::milliseconds timeToNextIteration() const;
    [[nodiscard]] qint64 freeSlots() const { return m_settings.concurrency - std::ssize(m_activeJobs); }

    Session& m_session;
    KeyFacts m_queue;
    WorkerSettings m_settings;
    JobHandler m_handler;
    WorkerTally m_tally;
    std::chrono::milliseconds m_renewalInterval{};
    QDeadlineTimer m_nextPoll;
    QDeadlineTimer m_nextClockReading;
    /// The deadline for giving up. Set while iterations keep failing.
    std::optional<QDeadlineTimer> m_giveUpDeadline;
    std::optional<Error> m_endingError;
    bool m_mayBeDue = false;
    bool m_isStopping = false;
    QTimer m_wakeTimer;
    Completion<Done> m_wakeUp;
    /// Declared last, so that the handlers are destroyed before the members they use.
    std::list<ActiveJob> m_activeJobs;
};

} // namespace scoreline::queues
