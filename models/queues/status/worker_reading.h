#pragma once

#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

/// Reads what can keep any job from running: workers, a pause, limits and the scheduler. `evidence` must
/// outlive the task.
Task<Done> readWorkersAndLimits(QueueReader& reader, QueueEvidence& evidence);

/// Sets the status's obstacles and observations. `queues` are the names that they should be about.
void describeWorkers(QueueEvidence& evidence, const QList<QByteArray>& queues, bool hasDelayedJobs);

/// Why the queue has no worker, as sentences. Empty if nothing more is known.
QString missingWorkerReason(const QueueEvidence& evidence, const QByteArray& queue);
/// "No scheduler is running, so …"
QString missingSchedulerText(const LibraryDescription& library);

} // namespace scoreline::queues
