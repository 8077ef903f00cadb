#pragma once

#include "models/queues/common/job_details.h"
#include "models/queues/records/found_job.h"
#include "models/queues/status/job_records.h"
#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

/// One job whose record is being read.
struct JobRead {
    const DescribedQueue& queue;
    JobSnapshot& snapshot;
    Depth depth;
    /// Its index in the batch.
    qsizetype index;
};

/// What a library's description cannot say. It has no state. An `evidence` must outlive its task.
class LibraryCode {
public:
    LibraryCode() = default;
    Q_DISABLE_COPY_MOVE(LibraryCode)
    virtual ~LibraryCode() = default;

    /// They are sent just before the read of the job's record.
    virtual void addJobReads(const JobRead& /*read*/, ReadBatch& /*batch*/) const {}
    /// Called once the described fields are filled in. `now` is the real time.
    virtual void refineJob(const JobRead& /*read*/, const BatchReplies& /*replies*/, double /*now*/) const {}
    /// For members that are not the ids of their jobs, and do not hold them either.
    virtual Task<QList<JobSnapshot>> resolveIds(QueueReader& reader, DescribedQueue queue,
                                                QList<JobSnapshot> snapshots) const;
    /// True if the member is this job's, though it gives another id.
    [[nodiscard]] virtual bool isAliasOf(const QByteArray& /*member*/, const QByteArray& /*id*/) const
    {
        return false;
    }

    /// True if its lanes are not lists, sets or hashes, so that readLanes() must fill them in.
    [[nodiscard]] virtual bool readsOwnLanes() const { return false; }
    virtual Task<Done> readLanes(QueueReader& reader, QueueEvidence& evidence) const;
    /// By default, looks for connections that wait with the description's command.
    virtual Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const;
    /// Limits, locks and whatever else is read with every status, in at most three round trips.
    virtual Task<Done> readLimits(QueueReader& reader, QueueEvidence& evidence) const;
    /// Problems that are looked for less often, in at most three round trips.
    virtual Task<QList<QueueProblem>> findProblems(QueueReader& reader, DescribedQueue queue,
                                                   double now) const;
    /// From the library's log of events, if it has one, in at most three round trips.
    virtual Task<RecentOutcomes> readLoggedOutcomes(QueueReader& reader, DescribedQueue queue,
                                                    double now) const;
    /// Called once the jobs are counted, and before the checks.
    virtual void inspect(QueueEvidence& /*evidence*/) const {}

    virtual Task<JobDetails> readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const;
    /// By id, from the library's log of events, if it has one.
    virtual Task<QHash<QByteArray, JobRuns>> readLoggedRuns(QueueReader& reader, DescribedQueue queue) const;
    [[nodiscard]] virtual bool hasSchedules() const { return false; }
    virtual Task<ScheduleList> readSchedules(QueueReader& reader, DescribedQueue queue) const;

    // For a search. They may be called on any thread.
    /// By default the last attempt, from the described times.
    [[nodiscard]] virtual QList<JobAttempt> attemptsIn(const JobFields& fields, JobState state) const;
    /// The id under which the member's record is stored.
    [[nodiscard]] virtual QByteArray idOfMember(qsizetype /*lane*/, const QByteArray& member) const
    {
        return member;
    }
    /// For a library that keeps a job's error outside its record.
    [[nodiscard]] virtual std::optional<Command> errorRead(const DescribedQueue& /*queue*/,
                                                           const FoundJob& /*job*/) const
    {
        return std::nullopt;
    }
    /// Called once the described fields are filled in, with the reply to errorRead().
    virtual void refineFoundJob(FoundJob& /*job*/, const Reply& /*error*/) const {}
};

/// Runs two searches at once, and lists the first one's problems first.
Task<QList<QueueProblem>> findTogether(Task<QList<QueueProblem>> first, Task<QList<QueueProblem>> second);

} // namespace scoreline::queues
