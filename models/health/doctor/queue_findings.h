#pragma once

#include "models/health/doctor/finding.h"
#include "models/queues/common/queue_status.h"

namespace scoreline::health {

struct QueueReading {
    QueueAddress address;
    /// nullopt until it has been read.
    std::optional<Result<queues::QueueStatus>> status;
};

/// The id of the queue as a subject.
QByteArray subjectIdOf(const QueueAddress& queue);

Finding findingOf(const QueueAddress& queue, const queues::QueueProblem& problem);
/// Adds the queue's problems, and the checks that could not run.
void addQueueFindings(Diagnosis& diagnosis, const QueueReading& queue);

} // namespace scoreline::health
