#include "models/queues/actions/queue_actions.h"

#include "models/base/values/bytes.h"
#include "models/queues/actions/job_action_plan.h"
#include "models/queues/actions/planners.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/jobs/job_operations.h"

namespace scoreline::queues {
namespace {

/// A write is planned again if its queue has changed meanwhile.
constexpr int maxPlansOfWrite = 4;

Failure keepsChangingError()
{
    return fail(ErrorKind::Conflict,
                tr("The queue is not as its library leaves it, or keeps changing, so nothing was written."),
                tr("Try it again."));
}

Result<Done> checkDraft(const JobDraft& draft)
{
    if (draft.delay < Duration()) {
        return fail(ErrorKind::BadInput, tr("The delay is negative."));
    }
    return NewJob{
        .id = draft.id.isEmpty() ? "-" : draft.id, .payload = draft.payload, .maxAttempts = draft.maxAttempts}
        .validate();
}

Task<AddedJob> addOwnJob(Session& session, QueueAddress queue, JobDraft draft, Force force)
{
    const KeyFacts facts = co_await describeKey(session, queue.name);
    QList<NewJob> jobs(1, NewJob{.id = draft.id, .payload = draft.payload, .maxAttempts = draft.maxAttempts});
    if (draft.id.isEmpty()) {
        jobs.first().id = "job:" + randomHex(3);
    }
    if (draft.delay > Duration()) {
        jobs.first().due = Span(draft.delay);
    }
    const QList<Enqueued> outcomes = co_await enqueueJobs(session, facts, jobs, force);
    co_return AddedJob{outcomes.first().added, queue, outcomes.first().id,
                       session.clock.runningTime() + draft.delay};
}

} // namespace

QString AddedJob::text() const
{
    return isAdded ? tr("Enqueued %1, due at %2.")
                         .arg(previewText(id), ScoreCodec().pointText(ScoreCodec().scoreOf(due)))
                   : tr("Nothing was added: the queue already has this job, as %1.").arg(previewText(id));
}

Result<Duration> delayUntil(const DueTime& due, const Clock& clock)
{
    const auto* span = std::get_if<Span>(&due);
    const auto* moment = std::get_if<Moment>(&due);
    if (const auto* length = std::get_if<Duration>(span)) {
        return *length;
    }
    if (const auto* fromNow = std::get_if<FromNow>(moment)) {
        return std::max(fromNow->offset, Duration());
    }
    if (const auto* instant = std::get_if<Instant>(moment)) {
        return std::max(*instant - clock.runningTime(), Duration());
    }
    return fail(ErrorKind::BadInput, tr("A bare number does not say when the job is due."),
                tr("Use a delay such as 90s, or a date."));
}

Task<AddedJob> addJob(Session& session, std::shared_ptr<JobSource> source, JobDraft draft, Force force)
{
    co_await checkDraft(draft);
    co_await session.client.policy().checkWritable();
    const DescribedQueue queue = co_await source->describe();
    if (queue.address.library == ownLibrary) {
        co_return co_await addOwnJob(session, queue.address, draft, force);
    }
    const std::unique_ptr<ActionPlanner> planner = plannerFor(session, queue);
    co_await planner->checkSafety(force);
    for (int plans = 0; plans < maxPlansOfWrite; ++plans) {
        const PlannedAddition addition = co_await planner->planAddition(draft);
        AddedJob added{
            .queue = queue.address, .id = addition.id, .due = session.clock.runningTime() + draft.delay};
        // No key shows whether such a library has an id.
        if (!draft.id.isEmpty() && queue.lanes.first().holdsWholeJobs()) {
            const Job known = co_await source->readJob(draft.id);
            if (known.lane) {
                co_return added;
            }
        }
        const Command call = guardedCall(addition.queue, {&addition.write});
        Result<Reply> reply = co_await attempt(session.client.call(call));
        if (!reply && reply.error().kind == ErrorKind::UnknownOutcome) {
            reply.error().remedy =
                tr("Look for the job %1 before you add it again.").arg(previewText(addition.id));
        }
        const Reply outcomes = co_await reply;
        added.isAdded = outcomes.at(0).integer == 1;
        if (added.isAdded || (!outcomes.isNil() && !draft.id.isEmpty())) {
            added.commands = added.isAdded ? addition.write.lines() : QStringList();
            co_return added;
        }
    }
    co_return keepsChangingError();
}

Task<JobDraft> draftFrom(Session& session, std::shared_ptr<JobSource> source, Job job)
{
    const DescribedQueue queue = co_await source->describe();
    const std::unique_ptr<ActionPlanner> planner = plannerFor(session, queue);
    const FoundJob found = foundJobOf(job);
    co_return co_await planner->draftOf(found);
}

QString pauseText(const QueueAddress& queue, bool isPaused)
{
    const QString subject = descriptionOf(queue.library).pausesAllQueues
                                ? tr("Every %1 queue in this database").arg(libraryTitleOf(queue.library))
                                : tr("The queue %1").arg(qualifiedNameOf(queue));
    return (isPaused ? tr("%1 is paused. Running jobs finish, and workers take no more.")
                     : tr("%1 is running again."))
        .arg(subject);
}

Task<QStringList> setPaused(Session& session, std::shared_ptr<JobSource> source, bool pauses, Force force)
{
    const DescribedQueue queue = co_await source->describe();
    const std::unique_ptr<ActionPlanner> planner = plannerFor(session, queue);
    for (int plans = 0; plans < maxPlansOfWrite; ++plans) {
        const GuardedWrite change = co_await planner->planPause(pauses);
        co_await planner->checkSafety(force);
        if (change.writes.isEmpty()) {
            co_return QStringList();
        }
        const Command call = guardedCall({}, {&change});
        const Reply outcomes = co_await session.client.call(call);
        if (outcomes.at(0).integer == 1) {
            co_return change.lines();
        }
    }
    co_return keepsChangingError();
}

} // namespace scoreline::queues
