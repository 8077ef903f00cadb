#pragma once

#include "models/base/values/score_codec.h"
#include "models/keys/patterns/queue_layout.h"

#include <QList>

// A queue and its jobs as they are shown, whichever program owns them. Times are scores of the JobSource.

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
    /// The sorted set of times behind the lane. Without one, it is listed but has no columns to draw.
    std::optional<QByteArray> key;
    /// The unit of that set.
    ScoreCodec codec;
};

struct StoryEvent {
    double at = 0;
    /// "claimed by worker-1"
    QString text;
    bool isTrouble = false;
};

struct Job {
    QByteArray id;
    /// What the library calls this kind of job, if it has such names.
    QByteArray name;
    JobState state = JobState::Missing;
    /// Among the source's lanes. Nothing if it is in none.
    std::optional<qsizetype> lane;
    /// What the lane's time heading says. Nothing where that is not stored.
    std::optional<double> time;
    qint64 attempt = 0;
    std::optional<qint64> maxAttempts;
    QString owner;
    std::optional<double> claimedAt;
    /// It is listed, but the record that a worker needs is gone.
    bool isOrphan = false;

    // A page leaves the rest out.

    /// In its lane, as a page's `startRank` takes it. Nothing if that is not known.
    std::optional<qint64> rank;
    /// Why it is where it is, in a few sentences. It says "cannot tell" of what the ACL hides.
    QString why;
    std::optional<QByteArray> payload;
    QByteArray lastError;
    QByteArray idempotencyKey;
    /// Of the claim that holds it, in Scoreline's own queues.
    QByteArray token;
    QList<StoryEvent> story;
    /// For a library's job: planRunNow() has a way for it.
    bool canRunNow = false;
};

struct JobPage {
    qint64 total = 0;
    qint64 offset = 0;
    QList<Job> jobs;
};

/// A count that is nothing is unknown.
struct QueueStatus {
    /// Nothing on a plain key without a hand-set clock.
    std::optional<double> now;
    /// In the order of the source's lanes.
    QList<std::optional<qint64>> laneSizes;
    /// Jobs whose time has come and that no worker has taken.
    std::optional<qint64> due;
    std::optional<qint64> expiredLeases;
    /// The earliest due time among the jobs that wait.
    std::optional<double> firstDue;
    /// Goes up by one for each job that is done or dead. Only the difference between two reads has a meaning.
    std::optional<qint64> finishedSoFar;
    /// What holds the jobs up, as sentences: "The queue is paused."
    QStringList obstacles;
    /// What may not be read, as sentences: "Cannot tell whether a worker is connected: …"
    QStringList blindSpots;
};

} // namespace scoreline::queues
