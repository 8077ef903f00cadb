#pragma once

#include "models/queues/libraries/all_libraries.h"

// bull.cpp reads jobs, workers and limits. The other bull_*.cpp files each read what they are named after.

namespace scoreline::queues {

class BullCode : public LibraryCode {
public:
    void addJobReads(const JobRead& read, ReadBatch& batch) const override;
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<JobDetails> readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const override;
    [[nodiscard]] bool hasSchedules() const override { return true; }
    Task<ScheduleList> readSchedules(QueueReader& reader, DescribedQueue queue) const override;
    [[nodiscard]] QList<JobAttempt> attemptsIn(const JobFields& fields, JobState state) const override;
    void refineFoundJob(FoundJob& job, const Reply& error) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    Task<Done> readLimits(QueueReader& reader, QueueEvidence& evidence) const override;
    Task<QList<QueueProblem>> findProblems(QueueReader& reader, DescribedQueue queue,
                                           double now) const override;

protected:
    virtual void addLimitReads(const DescribedQueue& queue, ReadBatch& batch) const;
    virtual void takeLimits(QueueEvidence& evidence, const BatchReplies& replies) const;
};

/// BullMQ keeps most of Bull's layout.
class BullMqCode : public BullCode {
public:
    Task<JobDetails> readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const override;
    Task<QHash<QByteArray, JobRuns>> readLoggedRuns(QueueReader& reader, DescribedQueue queue) const override;
    Task<RecentOutcomes> readLoggedOutcomes(QueueReader& reader, DescribedQueue queue,
                                            double now) const override;

protected:
    void addLimitReads(const DescribedQueue& queue, ReadBatch& batch) const override;
    void takeLimits(QueueEvidence& evidence, const BatchReplies& replies) const override;
};

/// By id, as far back as the events go. With `only`, just that job's.
Task<QHash<QByteArray, JobRuns>> readRunsFromEvents(QueueReader& reader, DescribedQueue queue,
                                                    std::optional<Job> only);

/// Schedules that have stopped, or run twice.
Task<QList<QueueProblem>> findScheduleProblems(QueueReader& reader, DescribedQueue queue);

} // namespace scoreline::queues
