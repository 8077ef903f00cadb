#pragma once

#include "models/queues/common/job.h"
#include "models/queues/jobs/transition.h"

// Producer and worker operations, each one Lua script. After a lost reply, each uses its token or call id to
// determine what happened, or else fails with UnknownOutcome.

namespace scoreline::queues {

inline constexpr qsizetype maxPayloadBytes = qsizetype{1024} * 1024;
inline constexpr qsizetype maxJobIdBytes = 1024;

struct NewJob {
    [[nodiscard]] Result<Done> validate() const;

    QByteArray id;
    DueTime due = Moment(FromNow());
    QByteArray payload;
    std::optional<qint64> maxAttempts;
    QByteArray idempotencyKey;
};

struct Enqueued {
    /// False if the id or the idempotency key already existed.
    bool added = false;
    /// The job's id, or the id of the existing job with the same idempotency key.
    QByteArray id;
    std::optional<double> due;
};

struct ClaimRequest {
    qint64 count = 1;
    /// 30 seconds by default, or 30 on a plain key.
    std::optional<Span> lease;
    QString owner;
};

struct Lease {
    bool operator==(const Lease&) const = default;

    QByteArray id;
    QByteArray token;
};

struct ClaimedJob {
    [[nodiscard]] Lease lease() const { return {id, token}; }

    QByteArray id;
    QByteArray token;
    qint64 attempt = 0;
    /// nullopt for a job that another program added.
    std::optional<QByteArray> payload;
    double deadline = 0;
};

struct Acknowledgement {
    /// Why the token is stale, as a sentence.
    [[nodiscard]] QString staleTokenText() const;

    /// False if the token is stale.
    bool accepted = false;
    JobState state = JobState::Missing;
    /// How the token's claim ended, as the scripts name it. Empty if it is still active, or unknown.
    QByteArray ending;
    /// The job's new due time or deadline.
    std::optional<double> time;
};

struct Recovery {
    qint64 recovered = 0;
    qint64 dead = 0;
    /// True if the batch was full, so there may be more expired leases.
    bool hasMore = false;
};

/// Checks every job before it sends any.
Task<QList<Enqueued>> enqueueJobs(Session& session, KeyFacts queue, QList<NewJob> jobs, Force force);

/// Never resent after a lost reply.
Task<QList<ClaimedJob>> claimJobs(Session& session, KeyFacts queue, ClaimRequest request, Force force);

Task<QList<Acknowledgement>> completeJobs(Session& session, KeyFacts queue, QList<Lease> leases, Force force);
Task<Acknowledgement> completeJob(Session& session, KeyFacts queue, QByteArray id, QByteArray token,
                                  Force force);

struct JobFailure {
    /// Stored as one escaped, truncated line.
    QByteArray cause;
    /// Overrides the queue's backoff.
    std::optional<Span> delay;
};

Task<Acknowledgement> failJob(Session& session, KeyFacts queue, Lease lease, JobFailure failure, Force force);
Task<Acknowledgement> extendLease(Session& session, KeyFacts queue, Lease lease, std::optional<Span> length,
                                  Force force);
Task<Acknowledgement> releaseJob(Session& session, KeyFacts queue, Lease lease, Force force);

/// Recovers up to maxJobBatch expired leases: only those that ended at or before `endedBy`, if given.
Task<Recovery> recoverJobs(Session& session, KeyFacts queue, Force force, std::optional<double> endedBy = {});

} // namespace scoreline::queues
