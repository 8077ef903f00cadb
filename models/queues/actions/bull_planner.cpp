#include "models/base/values/raw_json.h"
#include "models/keys/edits/key_copies.h"
#include "models/queues/actions/node_queue_planner.h"
#include "models/queues/actions/planners.h"

namespace scoreline::queues {
namespace {

class BullPlanner : public NodeQueuePlanner {
public:
    using NodeQueuePlanner::NodeQueuePlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override;
    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& flows) override;
    Task<PlannedAddition> planAddition(JobDraft draft) override;
    Task<GuardedWrite> planPause(bool pauses) override;

private:
    /// Returns the guards that hold while the queue stays as it is.
    Task<QList<Guard>> readQueue();
    Task<QList<PlannedJob>> planMoves(JobAction action, QList<FoundJob> jobs);
    Task<QList<PlannedJob>> planRemovals(QList<FoundJob> jobs);
    [[nodiscard]] PlannedJob planRemoval(const FoundJob& job, const KeyCopies& copies, const Reply& priority,
                                         const Reply& limitedSet) const;
    [[nodiscard]] QList<Command> enqueue(const QByteArray& id, const QByteArray& priority,
                                         bool isFirst) const;
    [[nodiscard]] Command waitingEvent(const QByteArray& id) const
    {
        return Command("PUBLISH", key("waiting@scoreline"), id);
    }
    [[nodiscard]] QList<TypedKey> keysOf(const QByteArray& id) const
    {
        return {{key(id)}, {key(id + ":logs"), TypedKey::Type::List}};
    }

    bool m_isPaused = false;
};

QString BullPlanner::effectOf(JobAction action) const
{
    if (action == JobAction::Remove) {
        return tr("As with Bull's remove(), a job's record and log go with it.");
    }
    return (action == JobAction::Retry ? tr("As with Bull's retry(), a job moves to the waiting jobs.")
                                       : tr("As with Bull's promote(), a job moves to the waiting jobs.")) +
           u' ' + tr("Listeners get no event if this user may not PUBLISH.");
}

Task<QList<Guard>> BullPlanner::readQueue()
{
    const QList<Command> reads{Command("EXISTS", key("meta-paused")),
                               Command("HEXISTS", key("meta"), "opts.maxLenEvents")};
    const QList<Reply> replies = co_await client().callAll(reads);
    if (replies[1].integer == 1) {
        co_return fail(ErrorKind::Conflict, tr("BullMQ uses this queue now."), tr("Open the queue again."));
    }
    m_isPaused = replies[0].integer == 1;
    QList<Guard> guards;
    guards << Guard::is(reads[0], replies[0].integer) << Guard::is(reads[1], 0);
    co_return guards;
}

QList<Command> BullPlanner::enqueue(const QByteArray& id, const QByteArray& priority, bool isFirst) const
{
    const QByteArray list = key(m_isPaused ? "paused" : "wait");
    if (parseScore(priority).value_or(0) == 0) {
        return {Command(isFirst ? "RPUSH" : "LPUSH", list, id)};
    }
    return {Command("ZADD", key("priority"), priority, id),
            insertionByPriority(list, id, key("priority"), priority)};
}

Task<PlannedBatch> BullPlanner::plan(JobAction action, QList<FoundJob> jobs, QByteArray /*consumer*/,
                                     FlowNotes& /*flows*/)
{
    PlannedBatch batch;
    batch.queue.guards = co_await readQueue();
    Task<QList<PlannedJob>> planning =
        action == JobAction::Remove ? planRemovals(jobs) : planMoves(action, jobs);
    batch.jobs = co_await std::move(planning);
    co_return batch;
}

Task<QList<PlannedJob>> BullPlanner::planMoves(JobAction action, QList<FoundJob> jobs)
{
    const QList<Command> reads = mapped(jobs, [this](const FoundJob& job) {
        return Command("HMGET", key(job.id), "priority", "opts", "timestamp");
    });
    const QList<Reply> records = co_await client().callAll(reads);
    QList<PlannedJob> planned;
    for (const FoundJob& job : std::as_const(jobs)) {
        const Reply& record = records[planned.size()];
        const QByteArray recordKey = key(job.id);
        PlannedJob& move = planned.emplaceBack(takeFromLane(job));
        if (std::ranges::all_of(record.items, &Reply::isNil)) {
            move.skipReason = recordIsMissingText();
        }
        QList<Command> writes;
        if (action == JobAction::Retry) {
            move.write.guards << Guard::is(Command("EXISTS", recordKey + ":lock"), 0);
            writes << enqueue(job.id, {}, isLifo(record.at(1).bytes))
                   << Command("HDEL", recordKey, "finishedOn", "processedOn", "failedReason")
                   << Command("HSET", recordKey, "retriedOn", realNow());
        } else {
            writes << enqueue(job.id, record.at(0).bytes, false) << Command("HSET", recordKey, "delay", 0);
            move.listSteps = writes.size() > 2 ? maxListSearchDepth / 10 : 0;
        }
        move.write.guards << Guard::is(Command("EXISTS", recordKey), 1);
        move.write.writes = writes << move.write.writes << waitingEvent(job.id);
    }
    co_return planned;
}

Task<QList<PlannedJob>> BullPlanner::planRemovals(QList<FoundJob> jobs)
{
    QList<TypedKey> keys;
    QList<Command> reads;
    for (const FoundJob& job : std::as_const(jobs)) {
        keys += keysOf(job.id);
        reads << Command("ZSCORE", key("priority"), job.id) << Command("HGET", key("limiter:index"), job.id);
    }
    KeyCopies copies;
    co_await copies.read(session(), keys);
    const QList<Reply> replies = co_await client().callAll(reads);
    keys.clear();
    for (const FoundJob& job : std::as_const(jobs)) {
        if (const Reply& debounced = copies.contentOf(key(job.id)).field("deid"); !debounced.isNil()) {
            keys.append({key("de:" + debounced.bytes), TypedKey::Type::String});
        }
    }
    co_await copies.read(session(), keys);
    QList<PlannedJob> planned;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        planned << planRemoval(jobs[index], copies, replies[2 * index], replies[2 * index + 1]);
    }
    co_return planned;
}

PlannedJob BullPlanner::planRemoval(const FoundJob& job, const KeyCopies& copies, const Reply& priority,
                                    const Reply& limitedSet) const
{
    PlannedJob planned = takeFromLane(job);
    if (!planned.skipReason.isEmpty()) {
        return planned;
    }
    // Bull adds a schedule's next job only when a worker takes this one.
    if (job.id.startsWith("repeat:") && job.item.key == key("delayed")) {
        return PlannedJob::skipped(nextOfScheduleText());
    }
    GuardedWrite removal{{Guard::is(Command("EXISTS", key(job.id + ":lock")), 0)}};
    GuardedWrite undo;
    if (!copies.planDeletion(keysOf(job.id), removal, undo)) {
        return PlannedJob::skipped(tooLargeToCopyText());
    }
    if (const Reply& debounced = copies.contentOf(key(job.id)).field("deid");
        !debounced.isNil() && copies.contentOf(key("de:" + debounced.bytes)).bytes == job.id) {
        copies.planDeletion({{key("de:" + debounced.bytes), TypedKey::Type::String}}, removal,
                            planned.undo.emplaceBack());
    }
    if (queue().lanes[job.lane].isReady) {
        undo.guards << Guard::is(Command("EXISTS", key("meta-paused")), m_isPaused ? 1 : 0);
        undo.guards.last().pauseLists = {key("wait"), key("paused")};
        planned.undo.first().writes = enqueue(job.id, priority.bytes, false);
    }
    if (!priority.isNil()) {
        removal.writes << Command("ZREM", key("priority"), job.id);
    }
    if (!limitedSet.isNil()) {
        removal.writes << Command("SREM", limitedSet.bytes, job.id)
                       << Command("HDEL", key("limiter:index"), job.id);
        undo.writes << Command("SADD", limitedSet.bytes, job.id)
                    << Command("HSET", key("limiter:index"), job.id, limitedSet.bytes);
    }
    planned.write = removal += planned.write;
    planned.undo.first() = undo += planned.undo.first();
    return planned;
}

Task<PlannedAddition> BullPlanner::planAddition(JobDraft draft)
{
    constexpr qint64 sequenceSize = 4096;
    const QByteArray payload = co_await payloadOf(draft);
    co_await checkIdIsNoKey(draft.id);
    PlannedAddition addition;
    addition.queue.guards = co_await readQueue();
    const NumberedJob job = co_await numberJob(draft.id);

    const qint64 now = realNow();
    const qint64 delay = std::chrono::ceil<std::chrono::milliseconds>(draft.delay).count();
    const QByteArray priority = scoreText(RawJson(draft.options).number("priority").value_or(0));
    QByteArrayList options = optionsOf(draft, 1);
    options << "\"delay\":" + QByteArray::number(delay) << "\"timestamp\":" + QByteArray::number(now);
    addition.id = job.id;
    addition.write.guards << Guard::is(Command("EXISTS", key(job.id)), 0);
    QList<Command>& writes = addition.write.writes;
    writes << job.writes
           << Command("HSET", key(job.id), "name", draft.name.isEmpty() ? "__default__" : draft.name, "data",
                      payload, "opts", QByteArray('{' + options.join(',') + '}'), "timestamp", now, "delay",
                      delay, "priority", priority);
    if (delay > 0) {
        writes << Command("ZADD", key("delayed"), (now + delay) * sequenceSize + job.number % sequenceSize,
                          job.id)
               << Command("PUBLISH", key("delayed"), now + delay);
    } else {
        writes << enqueue(job.id, priority, isLifo(draft.options)) << waitingEvent(job.id);
    }
    co_return addition;
}

Task<GuardedWrite> BullPlanner::planPause(bool pauses)
{
    GuardedWrite change;
    change.guards = co_await readQueue();
    if (m_isPaused == pauses) {
        co_return change;
    }
    const QByteArray target = key(pauses ? "paused" : "wait");
    change.guards << Guard::is(Command("EXISTS", target), 0);
    change.writes << (pauses ? Command("SET", key("meta-paused"), 1) : Command("UNLINK", key("meta-paused")))
                  << Command("RENAME", key(pauses ? "wait" : "paused"), target)
                  << (pauses ? Command("HSET", key("meta"), "paused", 1)
                             : Command("HDEL", key("meta"), "paused"))
                  << Command("PUBLISH", key(pauses ? "paused" : "resumed"), pauses ? "paused" : "resumed");
    co_return change;
}

} // namespace

std::unique_ptr<ActionPlanner> bullPlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<BullPlanner>(session, queue);
}

} // namespace scoreline::queues
