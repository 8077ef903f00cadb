#pragma once

#include "models/queues/jobs/job_operations.h"

namespace scoreline::queues {

struct SentClaim {
    QByteArray tokenPrefix;
    /// As scores: the lease's length, and now when the claim was sent.
    double lease = 0;
    double at = 0;
};

/// The jobs that a claim took although its reply was lost. It only reads, and only the leases that end about
/// when this claim's would. Finding none proves nothing: the claim may still be on its way.
Task<QList<ClaimedJob>> findLostClaim(Session& session, KeyFacts queue, SentClaim claim);

} // namespace scoreline::queues
