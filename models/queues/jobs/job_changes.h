#pragma once

#include "models/base/async/batch_work.h"
#include "models/queues/jobs/job.h"
#include "models/queues/jobs/transition.h"

// What an operator does to jobs, with no token.

namespace scoreline::queues {

/// The most jobs that one action takes.
inline constexpr qint64 maxJobSelection = 100'000;

struct JobChange {
    enum class Kind { Promote, Reschedule, Cancel, Retry, Uncancel };

    /// "Cancel"
    [[nodiscard]] QString title() const;
    /// What it does, and to which jobs, as a sentence or two.
    [[nodiscard]] QString effect() const;
    /// Whether it may take a job in this state.
    [[nodiscard]] bool suits(JobState state) const;

    Kind kind = Kind::Promote;
    /// For Reschedule.
    DueTime due = Moment(FromNow());
};

struct ChangedJob {
    bool accepted = false;
    JobState state = JobState::Missing;
};

/// Up to maxJobBatch jobs, atomically.
Task<QList<ChangedJob>> changeJobs(Session& session, KeyFacts queue, JobChange change, QList<QByteArray> ids,
                                   Force force);

struct JobChangeReport {
    /// "12 jobs were cancelled."
    [[nodiscard]] QString text() const;

    JobChange::Kind kind = JobChange::Kind::Promote;
    QList<QByteArray> changed;
    /// They were in a state that the change does not take.
    qint64 skipped = 0;
    Ending ending;
};

/// Any number of jobs, in batches.
Task<JobChangeReport> changeManyJobs(Session& session, KeyFacts queue, JobChange change,
                                     QList<QByteArray> ids, Force force, Steering steering = {});

/// The ids in a range of one lane, read in bounded steps. More than maxJobSelection are refused.
Task<QList<QByteArray>> readJobIds(Session& session, KeyFacts queue, JobState lane, ScoreRange range);

} // namespace scoreline::queues
