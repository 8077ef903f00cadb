#pragma once

#include "models/queues/libraries/all_libraries.h"

// bull.cpp reads jobs, workers and limits; bull_problems.cpp flows and schedules; bull_events.cpp the events
// stream; bull_run_now.cpp promotes.

namespace scoreline::queues {

class BullCode : public LibraryCode {
public:
    void addJobReads(const JobRead& read, ReadBatch& batch) const override;
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    Task<Done> readLimits(QueueReader& reader, QueueEvidence& evidence) const override;
    Task<QList<QueueProblem>> findProblems(QueueReader& reader, DescribedQueue queue,
                                           double now) const override;
    Task<RunNowPlan> planRunNow(QueueReader& reader, DescribedQueue queue,
                                JobSnapshot snapshot) const override;

protected:
    virtual void addLimitReads(const DescribedQueue& queue, ReadBatch& batch) const;
    virtual void takeLimits(QueueEvidence& evidence, const BatchReplies& replies) const;
};

/// BullMQ keeps most of Bull's layout.
class BullMqCode : public BullCode {
public:
    Task<RecentOutcomes> readLoggedOutcomes(QueueReader& reader, DescribedQueue queue,
                                            double now) const override;
    Task<RunNowPlan> planRunNow(QueueReader& reader, DescribedQueue queue,
                                JobSnapshot snapshot) const override;

protected:
    void addLimitReads(const DescribedQueue& queue, ReadBatch& batch) const override;
    void takeLimits(QueueEvidence& evidence, const BatchReplies& replies) const override;
};

} // namespace scoreline::queues
