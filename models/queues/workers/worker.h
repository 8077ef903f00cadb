#pragma once

#include "models/base/async/task_slot.h"
#include "models/queues/jobs/job_operations.h"

#include <QDeadlineTimer>
#include <QTimer>

#include <list>
#include <stop_token>

namespace scoreline::queues {

/// Does one job. An error fails the attempt, except for two that give the job back untried: Stopped, and
/// Storage, which means that no job can be done and ends the worker. `stop` asks it to end early.
using JobHandler = std::function<Task<Done>(ClaimedJob job, std::stop_token stop)>;

struct WorkerSettings {
    QString owner;
    qint64 concurrency = 1;
    std::optional<Span> lease;
    /// End when nothing is due or claimed.
    bool untilEmpty = false;
    /// How long a lease that ran out is left before this worker recovers it.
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

/// Claims due jobs, renews their leases while a handler runs, reports how each ended, and recovers the leases
/// of workers that went silent. It outlasts lost connections. Destroying it is a crash: its leases run out.
class Worker : public QObject {
    Q_OBJECT

public:
    Worker(Session& session, KeyFacts queue, WorkerSettings settings, JobHandler handler);

    /// Ends after stop(), or when the queue is empty if so set. A refusal ends it with that error.
    Task<Done> run();
    /// Claims no more. Handlers still running after `grace` are asked to end.
    void stop(std::chrono::milliseconds grace);

    [[nodiscard]] const WorkerTally& tally() const { return m_tally; }
    [[nodiscard]] const QString& owner() const { return m_settings.owner; }
    [[nodiscard]] QList<Lease> leases() const;

signals:
    void claimed();
    /// `cause` is empty unless the attempt failed.
    void jobEnded(const scoreline::queues::ClaimedJob& job, const scoreline::queues::Acknowledgement& answer,
                  const QString& cause);
    /// At the start of trouble that it waits out.
    void troubled(const scoreline::Error& error);

private:
    struct Held {
        ClaimedJob job;
        QDeadlineTimer renewal;
        std::stop_source stop;
        std::optional<Result<Done>> outcome;
        bool isReported = false;
        TaskSlot work;
    };

    Task<Done> takeTurn();
    Task<Done> reportEndedJobs();
    Task<Done> renewLeases();
    Task<Done> claim();
    Task<Done> lookAtQueue();
    Task<Done> rest(std::chrono::milliseconds longest);
    void begin(const ClaimedJob& job);
    void count(Held& held, const Acknowledgement& answer);
    void meetTrouble(const Error& error);
    [[nodiscard]] std::chrono::milliseconds timeToNextTurn() const;
    [[nodiscard]] qint64 freeSlots() const { return m_settings.concurrency - std::ssize(m_held); }

    Session& m_session;
    KeyFacts m_queue;
    WorkerSettings m_settings;
    JobHandler m_handler;
    WorkerTally m_tally;
    std::chrono::milliseconds m_renewalInterval{};
    QDeadlineTimer m_nextLook;
    QDeadlineTimer m_nextClockReading;
    /// Runs while turns keep failing.
    std::optional<QDeadlineTimer> m_patience;
    std::optional<Error> m_endingError;
    bool m_mayBeDue = false;
    bool m_isStopping = false;
    QTimer m_alarm;
    Completion<Done> m_wakeUp;
    /// Last, so that the handlers end before what they call.
    std::list<Held> m_held;
};

} // namespace scoreline::queues
