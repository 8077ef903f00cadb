#pragma once

#include "models/base/values/score_codec.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/queues/common/job_action.h"

// The display model of a queue and its jobs, for any queue library. Times are scores in the JobSource's unit.

namespace scoreline::queues {

enum class JobState { Scheduled, Claimed, Done, Dead, Cancelled, Missing };

/// The name in scripts and JSON: scheduled, claimed, done, dead, cancelled, missing.
QString jobStateName(JobState state);
JobState jobStateNamed(const QByteArray& name);
/// The sorted set of one of Scoreline's queues that lists the jobs in this state.
QByteArray laneKey(const QueueKeys& queue, JobState state);

/// One list of jobs. A library may have several for one state.
struct JobLane {
    JobState state = JobState::Scheduled;
    /// "Scheduled", "Retry"
    QString title;
    /// What a job's time means here: "Due", "Lease ends".
    QString timeHeading;
    /// The lane's sorted set of times. A lane without one can be listed, but has no histogram.
    std::optional<QByteArray> key;
    /// The unit of that set.
    ScoreCodec codec;
    QList<JobAction> actions;
    /// The last attempt of each of its jobs has failed.
    bool holdsFailures = false;
};

/// Where a job is listed.
struct JobPlace {
    QByteArray key;
    QByteArray member;
    std::optional<double> score;
};

struct JobEvent {
    double at = 0;
    /// "claimed by worker-1"
    QString text;
    bool isError = false;
};

/// One turn of waiting and running. A time is nullopt if it has not come yet, or is not stored.
struct JobAttempt {
    enum class Outcome { Waiting, Running, Completed, Failed };

    std::optional<double> readyAt;
    std::optional<double> startedAt;
    std::optional<double> endedAt;
    Outcome outcome = Outcome::Waiting;
    QString worker;
};

struct Job {
    QByteArray id;
    /// The library's name for this kind of job, if it has one.
    QByteArray name;
    JobState state = JobState::Missing;
    /// The title of its lane, in a library's queue.
    QString libraryState;
    /// An index into the source's lanes, or nullopt if the job is in none.
    std::optional<qsizetype> lane;
    /// The time that the lane's `timeHeading` describes, or nullopt if it is not stored.
    std::optional<double> time;
    qint64 attempt = 0;
    std::optional<qint64> maxAttempts;
    QString owner;
    std::optional<double> claimedAt;
    /// The job is in a lane, but the record that a worker needs is missing.
    bool isOrphan = false;
    JobPlace place;
    /// The start of its decoded payload. Only for a page that asks for it.
    QByteArray excerpt;
    /// Its own queue, if it names one.
    QByteArray queueName;

    // The remaining fields are not filled in for a page of jobs.

    /// The rank in its lane, usable as a page's `startRank`. nullopt if unknown.
    std::optional<qint64> rank;
    /// Explains the job's state in a few sentences, with "cannot tell" for whatever the ACL hides.
    QString why;
    std::optional<QByteArray> payload;
    /// What to decode, where `payload` is only a description of it.
    QByteArray data;
    QByteArray lastError;
    QByteArray idempotencyKey;
    /// The current claim's token. Only in Scoreline's own queues.
    QByteArray token;
    QList<JobEvent> events;
    /// Most libraries store only the last.
    QList<JobAttempt> attempts;
};

struct JobPage {
    qint64 total = 0;
    qint64 offset = 0;
    QList<Job> jobs;
};

} // namespace scoreline::queues
