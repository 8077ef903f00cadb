#pragma once

#include "models/keys/patterns/queue_address.h"
#include "models/queues/common/job.h"

namespace scoreline::queues {

/// A job in the tree of parents and children around one job.
struct RelatedJob {
    QueueAddress queue;
    QByteArray id;
    QByteArray name;
    /// In the library's word.
    QString state;
    /// 0 for the topmost.
    int depth = 0;
};

/// What costs too much to read with every refresh of a job.
struct JobDetails {
    /// If it is not empty, it knows more than the job's own list.
    QList<JobAttempt> attempts;
    QByteArray stackTrace;
    /// The last lines, out of `logLines`.
    QList<QByteArray> log;
    qint64 logLines = 0;
    QByteArray result;
    QByteArray options;
    /// Empty, or its ancestors, itself and its first children.
    QList<RelatedJob> tree;
    qint64 moreChildren = 0;
    /// What could not be read, as sentences.
    QStringList unknowns;
};

/// The attempts of one job, from its record or from a log of events.
struct JobRuns {
    QByteArray name;
    QList<JobAttempt> attempts;
    std::optional<double> addedAt;
    /// Set if it has completed, or failed for good.
    std::optional<double> finishedAt;
};

/// A rule by which a library adds jobs. Times are in milliseconds.
struct JobSchedule {
    QByteArray queue;
    QByteArray id;
    /// Of the jobs that it adds.
    QByteArray name;
    /// A cron expression, or "every 5 min".
    QString rule;
    /// Empty if it is the zone of the process that runs the schedule.
    QByteArray zone;
    std::optional<double> next;
    std::optional<double> last;
    /// The job of its next run.
    std::optional<QByteArray> jobId;
    /// Why it adds no more jobs. Empty while it does.
    QString stopReason;
    /// It has stopped, though nothing told it to.
    bool isBroken = false;
};

struct ScheduleList {
    QList<JobSchedule> schedules;
    /// False if some were left out because there are too many.
    bool isWhole = true;
};

inline constexpr qint64 maxSchedulesListed = 2000;

} // namespace scoreline::queues
