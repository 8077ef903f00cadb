#pragma once

#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

/// The failures of the recent period that a queue still keeps.
struct RecentFailures {
    /// `lane` is nullopt for failures outside the queue's own keys.
    RecentFailures(const QueueEvidence& evidence, const LaneReading& reading, std::optional<qsizetype> lane);

    qint64 count = 0;
    /// The newest first.
    QList<JobSnapshot> sample;
    std::optional<double> first;
    /// Of all failures, recent or not.
    std::optional<double> newest;
    /// The jobs' options limit how many are kept, and these fill that limit.
    bool areCapped = false;
    /// Their options remove a job that succeeds at once, or cannot be read. Any completed job may be left
    /// over.
    bool mayHideSuccesses = false;
};

/// What is known of the successes beside those failures. Libraries remove the two kinds at different paces,
/// so the sizes of their sets say little.
struct FailureShares {
    FailureShares(const QueueEvidence& evidence, const RecentFailures& failures);

    /// Of the last jobs to finish, from the library's log or else from its sets.
    std::optional<Outcomes> latest;
    /// Of the recent period, if its successes are kept, or enough of them to show that failures are rare.
    std::optional<Outcomes> ofPeriod;
    /// The successes are the gaps between the failed jobs' ids.
    std::optional<Outcomes> byIds;
    /// The successes are at most all other jobs that the queue has ever had.
    std::optional<Outcomes> ofAllTime;
};

} // namespace scoreline::queues
