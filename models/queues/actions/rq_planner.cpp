#include "models/base/values/raw_json.h"
#include "models/base/values/time_text.h"
#include "models/keys/edits/key_copies.h"
#include "models/queues/actions/planners.h"
#include "models/queues/actions/rq_call.h"
#include "models/queues/records/job_snapshot.h"

#include <QUuid>

namespace scoreline::queues {
namespace {

constexpr int usualRqTimeout = 180;

class RqPlanner : public ActionPlanner {
public:
    using ActionPlanner::ActionPlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override;
    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& flows) override;
    Task<PlannedAddition> planAddition(JobDraft draft) override;
    Task<JobDraft> draftOf(FoundJob job) override;
    Task<GuardedWrite> planPause(bool pauses) override;

private:
    enum RecordField { Status, Lifetime, AtFront, RetriesAtFront, EndedAt, RateLimit };

    Task<QList<PlannedJob>> planRemovals(QList<FoundJob> jobs);
    [[nodiscard]] PlannedJob planRemoval(const FoundJob& job, const KeyCopies& copies) const;
    [[nodiscard]] PlannedJob planEnqueue(JobAction action, const FoundJob& job, const Reply& record) const;
    /// Looks at a job that the queue has. Without one, RQ's default holds.
    Task<bool> usesJsonSerializer();

    [[nodiscard]] QByteArray key(const QByteArray& ending) const
    {
        return queue().address.prefix + "rq:" + ending;
    }
    [[nodiscard]] QByteArray list() const { return key("queue:" + queue().address.name); }
    [[nodiscard]] QByteArray timeNow() const
    {
        return isoText(session().clock.runningTime()).toLatin1().left(23) + "000Z";
    }
    [[nodiscard]] QList<TypedKey> keysOf(const QByteArray& id) const
    {
        // RQ has two colons in the name of the set of dependencies.
        return {{key("job:" + id)},
                {key("job:" + id + ":dependents"), TypedKey::Type::Set},
                {key("job::" + id + ":dependencies"), TypedKey::Type::Set},
                {key("executions:" + id), TypedKey::Type::SortedSet},
                {key("results:" + id), TypedKey::Type::Stream}};
    }
};

QString rateLimitedText()
{
    return tr("it has a rate limit, which only RQ can apply");
}

QString RqPlanner::effectOf(JobAction action) const
{
    if (action == JobAction::Remove) {
        return tr("As with RQ's delete(), a job's record goes with it, and so do its results.");
    }
    return action == JobAction::Retry
               ? tr("As with rq requeue, a job moves to the back of its queue.")
               : tr("A job moves to its queue, as when RQ's scheduler enqueues it. This works "
                    "without a running scheduler.");
}

Task<PlannedBatch> RqPlanner::plan(JobAction action, QList<FoundJob> jobs, QByteArray /*consumer*/,
                                   FlowNotes& /*flows*/)
{
    PlannedBatch batch;
    if (action == JobAction::Remove) {
        batch.jobs = co_await planRemovals(jobs);
        co_return batch;
    }
    const QList<Command> reads = mapped(jobs, [this](const FoundJob& job) {
        return Command("HMGET", key("job:" + job.id), "status", "ttl", "enqueue_at_front",
                       "enqueue_at_front_on_retry", "ended_at", "rate_limit_key", "created_at");
    });
    const QList<Reply> records = co_await client().callAll(reads);
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        batch.jobs << planEnqueue(action, jobs[index], records[index]);
    }
    batch.queue.writes << Command("SADD", key("queues"), list());
    co_return batch;
}

PlannedJob RqPlanner::planEnqueue(JobAction action, const FoundJob& job, const Reply& record) const
{
    if (std::ranges::all_of(record.items, &Reply::isNil)) {
        return PlannedJob::skipped(recordIsMissingText());
    }
    if (!record.at(RateLimit).bytes.isEmpty()) {
        return PlannedJob::skipped(rateLimitedText());
    }
    const QByteArray hash = key("job:" + job.id);
    Command update("HSET", hash, "status", "queued", "origin", queue().address.name, "enqueued_at",
                   timeNow());
    bool isFirst = false;
    if (action == JobAction::Retry) {
        update.add("started_at", "", "ended_at", "", "exc_info", zlibCompressed({}));
    } else {
        isFirst = record.at(AtFront).bytes == "1" ||
                  (record.at(RetriesAtFront).bytes == "1" && !record.at(EndedAt).bytes.isEmpty());
    }
    QList<Command> writes{update};
    if (const qint64 lifetime = wholeNumber(record.at(Lifetime).score()); lifetime > 0) {
        writes << Command("EXPIRE", hash, lifetime);
    }
    PlannedJob planned = takeFromLane(job);
    // With a failure_ttl of -1 every failure has the same score.
    planned.write.guards << Guard::is(Command("EXISTS", hash), 1)
                         << Guard::is(Command("HGET", hash, "ended_at"), record.at(EndedAt).bytes);
    planned.write.writes = writes << Command(isFirst ? "LPUSH" : "RPUSH", list(), job.id)
                                  << planned.write.writes;
    return planned;
}

Task<QList<PlannedJob>> RqPlanner::planRemovals(QList<FoundJob> jobs)
{
    QList<TypedKey> keys;
    for (const FoundJob& job : std::as_const(jobs)) {
        keys += keysOf(job.id);
    }
    KeyCopies copies;
    co_await copies.read(session(), keys);
    co_return mapped(jobs, [&](const FoundJob& job) { return planRemoval(job, copies); });
}

PlannedJob RqPlanner::planRemoval(const FoundJob& job, const KeyCopies& copies) const
{
    const Reply& record = copies.contentOf(key("job:" + job.id));
    PlannedJob planned = record.field("rate_limit_key").bytes.isEmpty()
                             ? takeFromLane(job)
                             : PlannedJob::skipped(rateLimitedText());
    if (!planned.skipReason.isEmpty()) {
        return planned;
    }
    GuardedWrite removal;
    GuardedWrite undo;
    if (!copies.planDeletion(keysOf(job.id), removal, undo)) {
        return PlannedJob::skipped(tooLargeToCopyText());
    }
    if (const QByteArray& group = record.field("group_id").bytes; !group.isEmpty()) {
        removal.writes << Command("SREM", key("group:" + group), job.id);
        undo.writes << Command("SADD", key("group:" + group), job.id);
    }
    planned.write = removal += planned.write;
    planned.undo.first() = undo += planned.undo.first();
    if (queue().lanes[job.lane].state != JobState::Done) {
        planned.stranded = copies.contentOf(key("job:" + job.id + ":dependents")).size();
    }
    return planned;
}

Task<bool> RqPlanner::usesJsonSerializer()
{
    const QList<Command> firstReads = mapped(
        queue().lanes, [](const LibraryLane& lane) { return lane.backingKeys.first().readRange(0, 1); });
    const QList<Reply> firsts = co_await client().callAll(firstReads);
    QList<Command> reads;
    for (const Reply& first : firsts) {
        if (first.size() > 0) {
            reads << Command("HGET", key("job:" + first.at(0).bytes), "data");
        }
    }
    const QList<Reply> calls = co_await client().callAll(reads);
    co_return std::ranges::any_of(calls, isJsonRqCall, &Reply::bytes);
}

Task<PlannedAddition> RqPlanner::planAddition(JobDraft draft)
{
    if (draft.id.contains(':')) {
        co_return fail(ErrorKind::BadInput, tr("RQ allows no colon in a job's id."));
    }
    const QByteArray typed = draft.payload.trimmed().isEmpty() ? "[]" : draft.payload;
    RqCall call{draft.name};
    call.arguments = co_await checkedJson(typed, queue().library->title);
    call.isJson = co_await usesJsonSerializer();
    const StoredRqCall stored = co_await storeRqCall(call);

    PlannedAddition addition{draft.id.isEmpty() ? QUuid::createUuid().toByteArray(QUuid::WithoutBraces)
                                                : draft.id};
    const QByteArray hash = key("job:" + addition.id);
    const bool isDelayed = draft.delay > Duration();
    Command record("HSET", hash, "created_at", timeNow(), "data", stored.data, "origin", queue().address.name,
                   "description", stored.description, "status", isDelayed ? "scheduled" : "queued",
                   "started_at", "", "ended_at", "", "last_heartbeat", "", "worker_name", "");
    const RawJson copied(draft.options);
    if (copied.text("timeout").isEmpty()) {
        record.add("timeout", usualRqTimeout);
    }
    for (const RawJson::Field& option : copied.fields()) {
        record.add(option.name, QByteArray::fromBase64(option.text));
    }
    if (draft.maxAttempts > 1) {
        record.add("retries_left", *draft.maxAttempts - 1);
        if (copied.text("retry_intervals").isEmpty()) {
            record.add("retry_intervals", "[0]");
        }
    }
    if (!isDelayed) {
        record.add("enqueued_at", timeNow());
    }
    const qint64 due = realNow() / 1000 + std::chrono::ceil<std::chrono::seconds>(draft.delay).count();
    addition.write.guards << Guard::is(Command("EXISTS", hash), 0);
    addition.write.writes << Command("SADD", key("queues"), list()) << record
                          << (isDelayed ? Command("ZADD", key("scheduled:" + queue().address.name), due,
                                                  addition.id)
                                        : Command("RPUSH", list(), addition.id));
    if (const qint64 lifetime = QByteArray::fromBase64(copied.text("ttl")).toLongLong();
        lifetime > 0 && !isDelayed) {
        addition.write.writes << Command("EXPIRE", hash, lifetime);
    }
    co_return addition;
}

Task<JobDraft> RqPlanner::draftOf(FoundJob job)
{
    const QList<QByteArray> kept{"timeout",
                                 "ttl",
                                 "meta",
                                 "retry_intervals",
                                 "result_ttl",
                                 "failure_ttl",
                                 "success_callback_name",
                                 "failure_callback_name",
                                 "stopped_callback_name"};
    const Command read(
        QList<QByteArray>{"HMGET", key("job:" + job.id), "data", "retries_left", "number_of_retries"} + kept);
    const Reply record = co_await client().call(read);
    if (record.at(0).isNil()) {
        co_return fail(ErrorKind::Conflict, tr("The job's record no longer exists."));
    }
    const RqCall call = co_await readRqCall(record.at(0).bytes);
    // They are in Base64, because meta is a pickle.
    QByteArrayList options;
    for (qsizetype index = 0; index < kept.size(); ++index) {
        if (const QByteArray& value = record.at(index + 3).bytes; !value.isEmpty()) {
            options << quotedJson(kept[index]) + ':' + quotedJson(value.toBase64());
        }
    }
    // Older versions of RQ store only how many retries are left.
    const qint64 attempts = 1 + record.at(1).bytes.toLongLong() + record.at(2).bytes.toLongLong();
    co_return JobDraft{.name = call.function,
                       .payload = call.arguments,
                       .maxAttempts = attempts,
                       .options = '{' + options.join(',') + '}'};
}

Task<GuardedWrite> RqPlanner::planPause(bool pauses)
{
    GuardedWrite change;
    change.writes << (pauses ? Command("SET", key("suspended"), 1) : Command("UNLINK", key("suspended")));
    co_return change;
}

} // namespace

std::unique_ptr<ActionPlanner> rqPlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<RqPlanner>(session, queue);
}

} // namespace scoreline::queues
