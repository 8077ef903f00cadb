#pragma once

#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

/// Adds what the sampled jobs have in common, and the remedy of a well-known error. Returns the commonest
/// error.
QByteArray addCommonError(QueueProblem& problem, const QList<JobSnapshot>& jobs,
                          const LibraryDescription& library);

} // namespace scoreline::queues
