#pragma once

#include "models/queues/jobs/job_record.h"

namespace scoreline::queues {

/// What was read about a job in Scoreline's own queue, apart from its lane.
struct JobEvidence {
    /// nullopt for a job that another program added and no job script has handled yet.
    std::optional<JobRecord> record;
    std::optional<double> now;
    /// Signs of worker activity in the whole queue.
    std::optional<qint64> leases;
    std::optional<double> lastDoneAt;
};

/// Explains the job's state in a few sentences.
QString explainJob(const Job& job, const JobEvidence& evidence, ScoreCodec codec);

} // namespace scoreline::queues
