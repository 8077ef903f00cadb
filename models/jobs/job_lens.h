#pragma once

#include "models/jobs/queue_layout.h"
#include "models/keys/key_facts.h"
#include "models/timeline/member_page.h"

namespace scoreline {

struct StoryEvent {
    /// "claimed by worker-1"
    [[nodiscard]] QString text() const;

    double at = 0;
    QString event;
    QString owner;
};

/// What the job scripts have stored about a job.
struct JobRecord {
    qint64 attempt = 0;
    qint64 maxAttempts = 0;
    QString owner;
    std::optional<double> claimedAt;
    QList<StoryEvent> story;
};

struct QueueStatus {
    /// Nothing on a plain key without a hand-set clock. Then `due` and `expiredLeases` are unknown.
    std::optional<double> now;
    /// Includes those that are due.
    qint64 scheduled = 0;
    qint64 due = 0;
    qint64 claimed = 0;
    qint64 expiredLeases = 0;
    qint64 done = 0;
    qint64 dead = 0;
    /// The lowest due time.
    std::optional<double> firstDue;
};

struct Job {
    QByteArray id;
    JobState state = JobState::Missing;
    /// The due time, the lease's deadline or the finishing time, by the state.
    double score = 0;
    /// Nothing for a job that another program listed and nobody has claimed yet.
    std::optional<JobRecord> record;
    std::optional<QByteArray> payload;
    QByteArray idempotencyKey;
    /// For a scheduled job, how many come before it.
    std::optional<qint64> rank;
};

struct JobPage {
    qint64 total = 0;
    qint64 offset = 0;
    QList<Job> jobs;
};

Task<QueueStatus> readQueueStatus(Session& session, KeyFacts queue);
Task<Job> readJob(Session& session, KeyFacts queue, QByteArray id);
/// A page of one lane, with records and without payloads. The request names the queue's own key.
Task<JobPage> readJobPage(Session& session, JobState lane, PageRequest request);

/// Why the job is where it is, in a sentence or two.
QString explainJob(const Job& job, ScoreCodec codec, std::optional<double> now);

} // namespace scoreline
