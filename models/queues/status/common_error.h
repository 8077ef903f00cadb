#pragma once

#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

/// The error with its numbers and ids masked, so that errors of one kind are equal.
QByteArray errorPattern(const QByteArray& error);

/// Adds what the sampled jobs have in common, and the remedy of a well-known error. Returns the commonest
/// error.
QByteArray addCommonError(QueueProblem& problem, const QList<JobSnapshot>& jobs,
                          const LibraryDescription& library);

} // namespace scoreline::queues
