#pragma once

#include "models/jobs/queue_layout.h"
#include "models/session/safety.h"

namespace scoreline {

inline constexpr qsizetype maxPayloadBytes = qsizetype{1024} * 1024;
inline constexpr qsizetype maxJobIdBytes = 1024;
inline constexpr qint64 maxJobBatch = 1000;

struct NewJob {
    QByteArray id;
    /// A delay from now, or a moment.
    std::variant<Span, Moment> due = Moment(FromNow());
    QByteArray payload;
    std::optional<qint64> maxAttempts;
    QByteArray idempotencyKey;
};

struct Enqueued {
    /// False if the id or the idempotency key was known.
    bool added = false;
    /// The job that stands for this request: another one, if the idempotency key was known.
    QByteArray id;
    std::optional<double> due;
};

struct ClaimRequest {
    qint64 count = 1;
    /// 30 seconds by default, or 30 on a plain key.
    std::optional<Span> lease;
    QString owner;
};

struct ClaimedJob {
    QByteArray id;
    QByteArray token;
    qint64 attempt = 0;
    /// Nothing for a job that another program listed.
    std::optional<QByteArray> payload;
    double deadline = 0;
};

struct Acknowledgement {
    /// False if the token is stale.
    bool accepted = false;
    JobState state = JobState::Missing;
};

struct Recovery {
    qint64 recovered = 0;
    qint64 dead = 0;
    /// True if the batch was full, so that more leases may have run out.
    bool hasMore = false;
};

// Each transition is one Lua script.

/// Checks every job before it sends any.
Task<QList<Enqueued>> enqueueJobs(Session& session, KeyFacts queue, QList<NewJob> jobs, Force force);
Task<QList<ClaimedJob>> claimJobs(Session& session, KeyFacts queue, ClaimRequest request, Force force);
Task<Acknowledgement> completeJob(Session& session, KeyFacts queue, QByteArray id, QByteArray token,
                                  Force force);
/// Takes back up to maxJobBatch leases that ran out, at or before `endedBy` if that is given.
Task<Recovery> recoverJobs(Session& session, KeyFacts queue, Force force, std::optional<double> endedBy = {});

} // namespace scoreline
