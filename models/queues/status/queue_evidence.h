#pragma once

#include "models/queues/common/queue_status.h"
#include "models/queues/records/described_queue.h"
#include "models/queues/records/job_snapshot.h"
#include "models/queues/status/worker_list.h"

namespace scoreline::queues {

/// The period in which failures are counted.
inline constexpr std::chrono::hours recentPeriod{1};

/// The jobs of one lane whose time has passed.
struct PastJobs {
    qint64 count = 0;
    /// Those that are later than tolerated, and the earliest of them.
    qint64 lateCount = 0;
    std::optional<JobSnapshot> earliest;
};

/// A few jobs of one lane, and what they say about the rest.
struct LaneSample {
    /// From the front, except in a lane of failed jobs: there the newest is first, and they are spread
    /// evenly over the newest `spreadOver` jobs.
    QList<JobSnapshot> jobs;
    qint64 spreadOver = 0;
    /// The jobs at the back of a ready lane, and at the front of each of its keys.
    QList<JobSnapshot> ends;
    /// Of a lane of finished jobs: how many finished in the recent period, and when the first of those did.
    std::optional<qint64> recent;
    std::optional<double> firstRecent;
    /// The period ends with the newest job, and not now.
    bool isPeriodBeforeNewest = false;
    /// When the oldest of them finished.
    std::optional<double> oldest;
    /// The jobs that the library will never purge, in a lane of purge times.
    qint64 keptForEver = 0;
    /// An estimate for a job's member and record.
    std::optional<qint64> bytesPerJob;
};

struct LaneReading {
    Result<qint64> size = 0;
    /// Of due times and lease deadlines.
    Result<PastJobs> past;
    /// The job that is next.
    std::optional<JobSnapshot> first;
    LaneSample sample;
    /// False if `size` is not the exact number of this queue's jobs, as in a large shared lane.
    bool isCountOwn = true;
    /// Set if the lane is shared.
    std::optional<qint64> sizeOfAllQueues;
};

/// Fewer failures than this say nothing about their share.
inline constexpr qint64 minFailuresCompared = 5;

/// The jobs that finished in one period.
struct Outcomes {
    [[nodiscard]] qint64 finished() const { return failed + completed; }
    [[nodiscard]] bool areMostFailed() const { return failed >= completed; }
    [[nodiscard]] bool areFailuresRare() const { return failed * 10 < finished(); }

    qint64 failed = 0;
    qint64 completed = 0;
};

/// What the sets of failed and completed jobs show together.
struct KeptOutcomes {
    /// Of the last jobs to finish.
    Outcomes latest;
    /// Every job that has completed since then is still kept.
    std::optional<double> completedSince;
    /// In a library that numbers its jobs.
    std::optional<qint64> everAdded;
};

struct RecentOutcomes {
    KeptOutcomes kept;
    /// Of the last jobs to finish, from a log that outlasts them.
    Outcomes logged;
    /// Some of those, the newest first.
    QList<JobSnapshot> loggedFailures;
};

/// Everything that the checks know about one queue.
struct QueueEvidence {
    explicit QueueEvidence(DescribedQueue described) : queue(std::move(described)) {}

    /// Adds "Cannot tell `question`: …" if there is a failure.
    void cannotTell(const QString& check, const QString& question, const std::optional<Error>& failure);
    [[nodiscard]] bool isUnchecked(const QString& check) const;
    /// True if a worker that is at work may not be counted, as where only a blocking command shows it.
    [[nodiscard]] bool mayMissBusyWorkers() const
    {
        return workerList.mayLackSome || !queue.library->workerCommand.isEmpty();
    }
    /// nullopt if the time is not known, or the scores are not times.
    [[nodiscard]] std::optional<Duration> ageOf(std::optional<double> time) const;
    /// "3 s ago"
    [[nodiscard]] QString relativeText(double time) const;

    /// A job's id and time, as evidence.
    [[nodiscard]] QString jobText(const JobSnapshot& job) const;

    DescribedQueue queue;
    QueueStatus status;
    QList<LaneReading> lanes;
    WorkerList workerList;
    WorkerState workers;
    /// In an installation that pauses its queues one by one.
    QList<QByteArray> pausedQueues;

    /// nullopt if workers move the delayed jobs, or it is not known.
    std::optional<bool> hasScheduler;
    std::optional<Error> schedulerFailure;
    /// Why a rate or concurrency limit is holding jobs back, as a sentence, and its cause.
    QString limit;
    QString limitCause;
    /// Only the workers know whether the limit is reached.
    bool isLimitUncertain = false;
    std::optional<Duration> limitEndsIn;
    /// Something that suggests a worker without proving one, as a sentence.
    QString workerSign;
    std::optional<qint64> streamBytes;
    RecentOutcomes outcomes;
    /// Failed jobs that are kept outside the queue's own keys.
    std::optional<LaneReading> failuresElsewhere;
    /// Why delayed jobs are moved late, if the library has a particular reason.
    QString latenessReason;

    /// Active jobs without a lock, the longest active first.
    QList<QByteArray> unlockedJobs;
    /// In a library that leaves running jobs among the due ones: their number, and the first of the others.
    std::optional<qint64> runningDueJobs;
    std::optional<JobSnapshot> firstUnclaimed;
    /// Found by the library's code.
    QList<QueueProblem> libraryProblems;

    // From earlier reads.
    Duration nextJobUnchangedFor{};
    QList<QByteArray> stalledJobs;
    /// The other queues of the installation that have an active job.
    QList<QByteArray> busyNeighbours;
};

} // namespace scoreline::queues
