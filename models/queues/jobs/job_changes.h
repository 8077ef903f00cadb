#pragma once

#include "models/base/async/batch_work.h"
#include "models/queues/common/job.h"
#include "models/queues/jobs/transition.h"

// Operator actions on jobs. They need no claim token.

namespace scoreline::queues {

/// The maximum number of jobs in one action.
inline constexpr qint64 maxJobSelection = 100'000;

/// A script runs about ten commands for each job, and blocks the server while it runs.
inline constexpr qsizetype jobsPerChange = 250;

struct JobChange {
    enum class Kind { Promote, Reschedule, Cancel, Retry, Uncancel };

    /// "Cancel"
    [[nodiscard]] QString title() const;
    /// What it does, and to which jobs, as a sentence or two.
    [[nodiscard]] QString effect() const;
    /// Whether the change can apply to a job in this state.
    [[nodiscard]] bool appliesTo(JobState state) const;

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
    /// Jobs in a state that the change does not apply to.
    qint64 skipped = 0;
    BatchOutcome ending;
};

/// Any number of jobs, in batches.
Task<JobChangeReport> changeManyJobs(Session& session, KeyFacts queue, JobChange change,
                                     QList<QByteArray> ids, Force force, ProgressControl control = {});

/// The ids in a score range of one lane, read in bounded steps. Fails for more than maxJobSelection.
Task<QList<QByteArray>> readJobIds(Session& session, KeyFacts queue, JobState lane, ScoreRange range);

} // namespace scoreline::queues
