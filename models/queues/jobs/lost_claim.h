#pragma once

#include "models/queues/jobs/job_operations.h"

namespace scoreline::queues {

struct SentClaim {
    QByteArray tokenPrefix;
    /// As scores: the lease's length, and the time at which the claim was sent.
    double lease = 0;
    double at = 0;
};

/// Finds the jobs taken by a claim whose reply was lost. It only reads the leases that end at about the same
/// time as this claim's. An empty result proves nothing: the claim may still be in transit.
Task<QList<ClaimedJob>> findLostClaim(Session& session, KeyFacts queue, SentClaim claim);

} // namespace scoreline::queues
