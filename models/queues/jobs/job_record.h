#pragma once

#include "models/queues/common/job.h"

namespace scoreline::queues {

/// What the job scripts have stored about a job.
struct JobRecord {
    /// Copies the displayed fields into `job`.
    void fill(Job& job) const;

    JobState state = JobState::Missing;
    qint64 attempt = 0;
    qint64 maxAttempts = 0;
    QByteArray token;
    QString owner;
    std::optional<double> claimedAt;
    QByteArray lastError;
    /// As the scripts name it: claimed, failed, recovered.
    QString lastEvent;
    QList<JobEvent> events;
};

/// nullopt if the record is missing or damaged.
std::optional<JobRecord> parseJobRecord(const QByteArray& stored, ScoreCodec codec);

} // namespace scoreline::queues
