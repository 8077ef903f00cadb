#include "models/queues/libraries/all_libraries.h"

namespace scoreline::queues {
namespace {

class OwnQueueCode : public LibraryCode {
public:
    void inspect(QueueEvidence& evidence) const override;
};

/// A worker leaves no trace but its leases.
void OwnQueueCode::inspect(QueueEvidence& evidence) const
{
    QueueStatus& status = evidence.status;
    const LaneReading& claimed = evidence.lanes.at(evidence.queue.laneOf(JobState::Claimed));
    if (status.active && claimed.past && status.now) {
        *status.active = std::max<qint64>(*status.active - claimed.past->count, 0);
    }
    QSet<QString> owners;
    for (const JobSnapshot& lease : claimed.sample.jobs) {
        if (!lease.job.owner.isEmpty() && lease.job.time > status.now) {
            owners.insert(lease.job.owner);
        }
    }
    if (status.active > 0 && !owners.isEmpty() && claimed.size.value_or(0) <= claimed.sample.jobs.size()) {
        status.workers = owners.size();
    }
}

} // namespace

const LibraryCode& ownQueueCode()
{
    static const OwnQueueCode code;
    return code;
}

} // namespace scoreline::queues
