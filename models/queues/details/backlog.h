#pragma once

#include "models/queues/common/time_counts.h"
#include "models/queues/sources/job_source.h"

namespace scoreline::queues {

/// When the jobs of a lane without times arrived.
struct Backlog {
    /// False if `times` is estimated from a sample.
    [[nodiscard]] bool isExact() const { return sampled == jobs; }
    /// Says how much of it is drawn, and how exactly. Empty if all is.
    [[nodiscard]] QString caption() const;

    qint64 jobs = 0;
    qint64 sampled = 0;
    /// It lacks the jobs that do not store such a time.
    TimeCounts times;
    /// The sampled jobs that do, by id.
    QList<Member> marks;
};

/// Reads a few evenly spaced jobs. In a list, those between two of them arrived between their times.
Task<Backlog> readBacklog(std::shared_ptr<JobSource> source, qsizetype lane);

/// The jobs that a worker could take now: those that are ready, or else those that are due.
Task<Backlog> readWholeBacklog(std::shared_ptr<JobSource> source, double now);

} // namespace scoreline::queues
