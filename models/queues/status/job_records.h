#pragma once

#include "models/queues/records/described_queue.h"
#include "models/queues/records/job_snapshot.h"

namespace scoreline::queues {

/// How much of a job's record to read.
enum class Depth {
    Row,
    /// A row and its last error.
    Sample,
    /// Also its payload, if that is small.
    Content,
    /// Everything, for exactly one job, which may be in no lane.
    Full,
};

/// The id of the job that a member of this lane stands for.
QByteArray jobIdIn(const DescribedQueue& queue, const LibraryLane& lane, const QByteArray& member);

/// What the item's place alone says about its job.
JobSnapshot snapshotOf(const DescribedQueue& queue, qsizetype lane, const BackingKeyItem& item);
/// The same for each job in a reply from one of the lane's backing keys. Empty if the reply is nil.
QList<JobSnapshot> snapshotsIn(const DescribedQueue& queue, qsizetype lane, const Reply& reply,
                               qsizetype backingKey = 0);

/// Fills in the jobs from their records, in at most two round trips.
Task<QList<JobSnapshot>> readRecords(QueueReader& reader, DescribedQueue queue, QList<JobSnapshot> snapshots,
                                     Depth depth);

} // namespace scoreline::queues
