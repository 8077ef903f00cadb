#pragma once

#include "models/queues/jobs/job_record.h"

namespace scoreline::queues {

/// What was read about a job of Scoreline's own queue, beside its lane.
struct JobEvidence {
    /// Nothing for a job that another program listed and nobody has touched yet.
    std::optional<JobRecord> record;
    std::optional<double> now;
    /// Of the whole queue: the signs of life from its workers.
    std::optional<qint64> leases;
    std::optional<double> lastDoneAt;
};

/// Why the job is where it is, in a few sentences.
QString explainJob(const Job& job, const JobEvidence& evidence, ScoreCodec codec);

} // namespace scoreline::queues
