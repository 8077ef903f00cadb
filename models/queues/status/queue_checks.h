#pragma once

#include "models/queues/status/queue_evidence.h"

// The checks of one queue. Each is a pure function of the evidence.

namespace scoreline::queues {

/// Two reads this far apart tell a job that is stuck from one that is just being taken.
inline constexpr std::chrono::milliseconds secondLook{300};

struct ProgressVerdict {
    std::optional<QueueProblem> problem;
    std::optional<Duration> recheckAfter;
};

/// Why the waiting and overdue jobs are not running, or are running late.
ProgressVerdict checkProgress(const QueueEvidence& evidence);

/// A flood of failures, or many old ones. `lane` is nullopt for failures outside the queue's own keys.
std::optional<QueueProblem> checkFailures(const QueueEvidence& evidence, const LaneReading& reading,
                                          std::optional<qsizetype> lane);

/// Stalled, starved, failing and untrimmed jobs.
QList<QueueProblem> checkJobs(const QueueEvidence& evidence);

/// Sets the status's problems from these checks and the library's own, each with its remedy.
void examineQueue(QueueEvidence& evidence);

} // namespace scoreline::queues
