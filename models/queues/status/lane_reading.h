#pragma once

#include "models/queues/status/queue_evidence.h"

#include <QDeadlineTimer>

namespace scoreline::queues {

/// The last reading of a sorted set whose jobs are too large to fetch with every status.
struct LargeJobsReading {
    LaneReading reading;
    QDeadlineTimer keptUntil;
};

struct LaneRequest {
    /// nullopt if the scores cannot be compared with the current time.
    std::optional<double> now;
    bool withSample = false;
    std::shared_ptr<LargeJobsReading> largeJobs;
    /// The number of newest failed jobs that the sample should stand for, as an earlier read found it.
    qint64 spreadOver = 0;
};

/// Reads one lane in at most three round trips, whatever its size, or twice if `spreadOver` is far off. A
/// lane that queues share is read once for all that ask at the same time, and each gets its own part.
Task<LaneReading> readLane(QueueReader& reader, DescribedQueue queue, qsizetype lane, LaneRequest request);

} // namespace scoreline::queues
