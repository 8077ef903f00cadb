#pragma once

#include "models/queues/actions/action_planner.h"
#include "models/queues/jobs/transition.h"
#include "models/queues/sources/job_source.h"

// The actions on a queue that need no selection.

namespace scoreline::queues {

struct AddedJob {
    [[nodiscard]] QString text() const;

    /// False if the queue already has its id.
    bool isAdded = false;
    QueueAddress queue;
    QByteArray id;
    Instant due;
    QStringList commands;
};

/// A time that has passed means no delay.
Result<Duration> delayUntil(const DueTime& due, const Clock& clock);

/// Writes nothing if the library could not read the job.
Task<AddedJob> addJob(Session& session, std::shared_ptr<JobSource> source, JobDraft draft, Force force);

/// A copy of a job that was read from the source, to edit and add again.
Task<JobDraft> draftFrom(Session& session, std::shared_ptr<JobSource> source, Job job);

/// What holds once the queue is paused or resumed, as sentences.
QString pauseText(const QueueAddress& queue, bool isPaused);
/// Returns the commands that it ran.
Task<QStringList> setPaused(Session& session, std::shared_ptr<JobSource> source, bool pauses, Force force);

} // namespace scoreline::queues
