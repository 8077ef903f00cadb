#pragma once

#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

/// Sets the status's counts of jobs, workers and memory from the lanes.
void countJobs(QueueEvidence& evidence);
/// Sets what is due, and since when.
void measureWaiting(QueueEvidence& evidence);

} // namespace scoreline::queues
