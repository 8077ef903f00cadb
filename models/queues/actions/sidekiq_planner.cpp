#include "models/base/values/bytes.h"
#include "models/base/values/raw_json.h"
#include "models/queues/actions/planners.h"
#include "models/queues/records/job_snapshot.h"

namespace scoreline::queues {
namespace {

/// Sidekiq 8 writes a job's times in milliseconds, and earlier versions in seconds.
constexpr double minMillisecondTimestamp = 1e11;
constexpr int jidBytes = 12;

class SidekiqPlanner : public ActionPlanner {
public:
    using ActionPlanner::ActionPlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override;
    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& flows) override;
    Task<PlannedAddition> planAddition(JobDraft draft) override;
    Task<JobDraft> draftOf(FoundJob job) override;

private:
    [[nodiscard]] PlannedJob planEnqueue(const FoundJob& job) const;
    [[nodiscard]] QList<Command> push(const QByteArray& name, const QByteArray& job) const
    {
        return {Command("SADD", queue().key(queue().library->registry.key), name),
                Command("LPUSH", queue().library->key.key({.prefix = queue().address.prefix, .name = name}),
                        job)};
    }
    /// Sidekiq 8 also reads a fractional number as seconds.
    [[nodiscard]] QByteArray secondsFromNow(Duration delay) const
    {
        return QByteArray::number(static_cast<double>(realNow()) / 1000 + secondsOf(delay), 'f', 3);
    }
};

QString SidekiqPlanner::effectOf(JobAction action) const
{
    if (action == JobAction::Remove) {
        return tr("As with Sidekiq's “Delete”, a job is taken from its set or its queue.");
    }
    return tr(
        "As with Sidekiq's “Retry Now” and “Add to queue”, a job moves to its queue. A dead job gets one "
        "more attempt. The application's client middleware does not run.");
}

Task<PlannedBatch> SidekiqPlanner::plan(JobAction action, QList<FoundJob> jobs, QByteArray /*consumer*/,
                                        FlowNotes& /*flows*/)
{
    PlannedBatch batch;
    for (const FoundJob& job : std::as_const(jobs)) {
        batch.jobs << (action == JobAction::Remove ? takeFromLane(job) : planEnqueue(job));
    }
    co_return batch;
}

PlannedJob SidekiqPlanner::planEnqueue(const FoundJob& job) const
{
    const RawJson json(job.item.member);
    if (json.text("queue").isEmpty()) {
        return PlannedJob::skipped(tr("it is not a JSON object with a queue, so Sidekiq cannot run it"));
    }
    QByteArray enqueued = json.with("enqueued_at", json.number("created_at") >= minMillisecondTimestamp
                                                       ? QByteArray::number(realNow())
                                                       : secondsFromNow({}));
    // A run by hand does not use up one of the job's attempts.
    const LibraryLane& lane = queue().lanes[job.lane];
    if (const std::optional<double> retries = json.number("retry_count");
        retries && lane.actions.contains(JobAction::Retry)) {
        enqueued = RawJson(enqueued).with("retry_count", QByteArray::number(wholeNumber(retries) - 1));
    }
    PlannedJob planned = takeFromLane(job);
    planned.write.writes = push(json.text("queue"), enqueued) + planned.write.writes;
    return planned;
}

Task<PlannedAddition> SidekiqPlanner::planAddition(JobDraft draft)
{
    const QByteArray typed = draft.payload.trimmed().isEmpty() ? "[]" : draft.payload;
    const QByteArray arguments = co_await checkedJson(typed, queue().library->title);
    const RawJson original(draft.options);
    const QByteArray name = queue().address.isInstallation() ? original.text("queue") : queue().address.name;
    if (!arguments.startsWith('[')) {
        co_return fail(ErrorKind::BadInput, tr("A Sidekiq job's payload is the list of its arguments."),
                       tr("Put it in square brackets."));
    }
    if (draft.name.isEmpty() || name.isEmpty()) {
        co_return fail(ErrorKind::BadInput, name.isEmpty()
                                                ? tr("This is not one queue, but all of Sidekiq's.")
                                                : tr("A Sidekiq job needs the name of its class."));
    }
    PlannedAddition addition{draft.id.isEmpty() ? randomHex(jidBytes) : draft.id};
    const QByteArray retries =
        draft.maxAttempts ? QByteArray::number(*draft.maxAttempts - 1) : original.raw("retry");
    QByteArrayList fields =
        fieldsExcept(draft.options, {"args", "at", "bid", "class", "created_at", "enqueued_at",
                                     "error_backtrace", "error_class", "error_message", "failed_at", "jid",
                                     "queue", "retried_at", "retry", "retry_count"});
    fields << "\"retry\":" + (retries.isEmpty() ? "true" : retries) << "\"queue\":" + quotedJson(name)
           << "\"args\":" + arguments << "\"class\":" + quotedJson(draft.name)
           << "\"jid\":" + quotedJson(addition.id) << "\"created_at\":" + secondsFromNow({});
    if (draft.delay > Duration()) {
        addition.write.writes << Command("ZADD", queue().key(queue().library->installationKey),
                                         secondsFromNow(draft.delay),
                                         QByteArray('{' + fields.join(',') + '}'));
    } else {
        fields << "\"enqueued_at\":" + secondsFromNow({});
        addition.write.writes << push(name, '{' + fields.join(',') + '}');
    }
    co_return addition;
}

Task<JobDraft> SidekiqPlanner::draftOf(FoundJob job)
{
    const RawJson stored(job.item.member);
    // A running job is wrapped in its thread's record.
    const QByteArray whole = stored.raw("args").isEmpty() ? stored.text("payload") : job.item.member;
    const RawJson json(whole);
    co_return JobDraft{.name = json.text("class"), .payload = json.raw("args"), .options = whole};
}

} // namespace

std::unique_ptr<ActionPlanner> sidekiqPlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<SidekiqPlanner>(session, queue);
}

} // namespace scoreline::queues
