#include "models/base/async/concurrent_task.h"
#include "models/base/values/raw_json.h"
#include "models/keys/session/read_batch.h"
#include "models/queues/actions/bullmq_keys.h"
#include "models/queues/actions/node_queue_planner.h"
#include "models/queues/actions/planners.h"

namespace scoreline::queues {
namespace {

/// A delayed job's score is its time in milliseconds times this, plus a sequence number.
constexpr double delayedScoreStep = 4096;

class BullMqPlanner : public NodeQueuePlanner {
public:
    using NodeQueuePlanner::NodeQueuePlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override;
    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& flows) override;
    Task<PlannedAddition> planAddition(JobDraft draft) override;
    Task<GuardedWrite> planPause(bool pauses) override;

private:
    enum RecordField { Added, Priority, Options, ParentKey, AttemptsStarted };

    Task<QList<PlannedJob>> planMoves(JobAction action, QList<FoundJob> jobs);
    PlannedJob planMove(JobAction action, const FoundJob& job, const Reply& record);
    Task<QList<Command>> planDelay(QByteArray id, qint64 due);

    BullMqKeys m_keys{key({})};
};

QString BullMqPlanner::effectOf(JobAction action) const
{
    if (action == JobAction::Remove) {
        return tr(
            "As with BullMQ's remove(), a job's record, log and children go with it. A parent that waits "
            "for nothing else then runs.");
    }
    return action == JobAction::Retry ? tr("As with BullMQ's retry(), a job moves to the waiting jobs and "
                                           "keeps its count of attempts.")
                                      : tr("As with BullMQ's promote(), a job moves to the waiting jobs.");
}

Task<PlannedBatch> BullMqPlanner::plan(JobAction action, QList<FoundJob> jobs, QByteArray /*consumer*/,
                                       FlowNotes& flows)
{
    PlannedBatch batch;
    if (action == JobAction::Remove) {
        co_await m_keys.read(client());
        batch.jobs = co_await planBullMqRemoval(session(), m_keys, jobs, flows);
    } else {
        batch.jobs = co_await planMoves(action, jobs);
        batch.queue.writes = m_keys.wakeUp();
    }
    batch.queue.guards = m_keys.guards();
    co_return batch;
}

Task<QList<PlannedJob>> BullMqPlanner::planMoves(JobAction action, QList<FoundJob> jobs)
{
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<Done> readingQueue(m_keys.read(client()), origin);
    const QByteArray start = key({});
    QList<QByteArray> words{"HMGET", {}, "timestamp", "priority", "opts", "parentKey", "ats"};
    const QList<Command> reads = mapped(jobs, [&](const FoundJob& job) {
        words[1] = start + job.id;
        return Command(words);
    });
    const QList<Reply> records = co_await client().callAll(reads);
    co_await readingQueue.join();

    QList<PlannedJob> planned;
    ReadBatch batch;
    QList<qsizetype> children;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        planned.append(planMove(action, jobs[index], records[index]));
        if (const QByteArray& parent = records[index].at(ParentKey).bytes;
            !parent.isEmpty() && action == JobAction::Retry) {
            batch.request("unsuccessful", Command("ZSCORE", parent + ":unsuccessful", start + jobs[index].id),
                          index);
            batch.request("failed", Command("HEXISTS", parent + ":failed", start + jobs[index].id), index);
            children.append(index);
        }
    }
    const BatchReplies parents = co_await batch.send(session().sizes);
    co_await parents.checkAll();
    // A parent that has given up on this child waits for it again.
    for (const qsizetype index : std::as_const(children)) {
        const QByteArray& parent = records[index].at(ParentKey).bytes;
        const QByteArray child = start + jobs[index].id;
        const bool isUnsuccessful = !parents.at("unsuccessful", index).isNil();
        if (isUnsuccessful || parents.count("failed", index) == 1) {
            planned[index].write.guards << Guard::is(Command("EXISTS", parent), 1);
            planned[index].write.writes << (isUnsuccessful ? Command("ZREM", parent + ":unsuccessful", child)
                                                           : Command("HDEL", parent + ":failed", child))
                                        << Command("SADD", parent + ":dependencies", child);
        }
    }
    co_return planned;
}

PlannedJob BullMqPlanner::planMove(JobAction action, const FoundJob& job, const Reply& record)
{
    static const QList<QByteArray> words{"jobId", "prev",       "failed",      "delayed",
                                         "HDEL",  "finishedOn", "processedOn", "failedReason"};
    const double priority = record.at(Priority).score().value_or(0);
    if (std::ranges::all_of(record.items, &Reply::isNil)) {
        return PlannedJob::skipped(recordIsMissingText());
    }
    if (priority != 0 && !m_keys.isKnownToHavePrioritizedSet() && record.at(AttemptsStarted).isNil()) {
        return PlannedJob::skipped(
            tr("it has a priority, and the queue does not say which version of BullMQ it has"));
    }
    const bool isRetry = action == JobAction::Retry;
    const QByteArray recordKey = m_keys.key(job.id);
    GuardedWrite write{{Guard::hasScore(job.item.key, job.id, job.item.score.value_or(0))},
                       m_keys.enqueue(job.id, priority, isRetry && isLifo(record.at(Options).bytes))};
    write.writes << m_keys.event("waiting", {words[0], job.id, words[1], words[isRetry ? 2 : 3]}, isRetry)
                 << (isRetry ? Command(QList<QByteArray>{words[4], recordKey, words[5], words[6], words[7]})
                             : Command("HSET", recordKey, "delay", 0))
                 << Command("ZREM", job.item.key, job.id);
    write.guards << Guard::isNot(Command("HLEN", recordKey), "0");
    return {std::move(write)};
}

Task<PlannedAddition> BullMqPlanner::planAddition(JobDraft draft)
{
    const QByteArray payload = co_await payloadOf(draft);
    if (draft.name.isEmpty()) {
        co_return fail(ErrorKind::BadInput, tr("A BullMQ job needs a name."));
    }
    if (draft.id.contains(':') ||
        (!draft.id.isEmpty() && QByteArray::number(draft.id.toLongLong()) == draft.id)) {
        co_return fail(ErrorKind::BadInput, tr("BullMQ allows no id that is a whole number or has a colon."),
                       tr("Use another, or none."));
    }
    co_await checkIdIsNoKey(draft.id);
    co_await m_keys.read(client());
    const NumberedJob job = co_await numberJob(draft.id);

    const qint64 now = realNow();
    const qint64 delay = std::chrono::ceil<std::chrono::milliseconds>(draft.delay).count();
    const double priority = RawJson(draft.options).number("priority").value_or(0);
    QByteArrayList options = optionsOf(draft, 0);
    if (delay > 0) {
        options << "\"delay\":" + QByteArray::number(delay);
    }
    PlannedAddition addition{job.id};
    addition.queue.guards = m_keys.guards();
    addition.write.guards << Guard::is(Command("EXISTS", key(job.id)), 0);
    QList<Command>& writes = addition.write.writes;
    writes << job.writes
           << Command("HSET", key(job.id), "name", draft.name, "data", payload, "opts",
                      QByteArray('{' + options.join(',') + '}'), "timestamp", now, "delay", delay, "priority",
                      priority)
           << m_keys.event("added", {"jobId", job.id, "name", draft.name}, false);
    if (delay > 0) {
        const QList<Command> delaying = co_await planDelay(job.id, now + delay);
        writes << delaying;
    } else {
        writes << m_keys.enqueue(job.id, priority, isLifo(draft.options)) << m_keys.wakeUp()
               << m_keys.event("waiting", {"jobId", job.id}, true);
    }
    co_return addition;
}

Task<QList<Command>> BullMqPlanner::planDelay(QByteArray id, qint64 due)
{
    const double lowest = static_cast<double>(due) * delayedScoreStep;
    const double highest = lowest + delayedScoreStep - 1;
    const QList<Command> reads{
        Command("ZRANGE", key("delayed"), highest, lowest, "BYSCORE", "REV", "LIMIT", 0, 1, "WITHSCORES"),
        Command("ZRANGE", key("delayed"), 0, 0, "WITHSCORES")};
    const QList<Reply> replies = co_await client().callAll(reads);
    const double score = std::min(replies[0].at(1).score().value_or(lowest - 1) + 1, highest);
    const double nextDue = std::min(replies[1].at(1).score().value_or(score), score) / delayedScoreStep;
    QList<Command> writes;
    writes << Command("ZADD", key("delayed"), score, id)
           << m_keys.event("delayed", {"jobId", id, "delay", QByteArray::number(due)}, true)
           << Command("ZADD", key("marker"), nextDue, 1);
    co_return writes;
}

Task<GuardedWrite> BullMqPlanner::planPause(bool pauses)
{
    co_await m_keys.read(client());
    GuardedWrite change{m_keys.guards()};
    if (m_keys.isPaused() == pauses) {
        co_return change;
    }
    const Command anyWaiting("EXISTS", key("wait"), key("paused"), key("prioritized"));
    const QList<Command> reads{Command("EXISTS", key("wait")), Command("EXISTS", key("paused")), anyWaiting,
                               Command("ZRANGE", key("delayed"), 0, 0, "WITHSCORES")};
    const QList<Reply> replies = co_await client().callAll(reads);
    const bool hasPausedList = replies[1].integer == 1;
    if (!m_keys.pausesInPlace() || (!pauses && hasPausedList)) {
        if (replies[pauses ? 1 : 0].integer == 1) {
            co_return fail(
                ErrorKind::Conflict,
                tr("This queue has jobs in both wait and paused, which two versions of BullMQ can cause."),
                tr("Nothing was written. Call resume() in BullMQ 6, which merges them."));
        }
        const QByteArray target = key(pauses ? "paused" : "wait");
        change.guards << Guard::is(Command("EXISTS", target), 0);
        change.writes << Command("RENAME", key(pauses ? "wait" : "paused"), target);
    }
    if (pauses) {
        change.writes << Command("HSET", key("meta"), "paused", 1) << Command("UNLINK", key("marker"));
    } else {
        change.guards << Guard::is(anyWaiting, replies[2].integer);
        change.writes << Command("HDEL", key("meta"), "paused");
        if (replies[2].integer > 0) {
            change.writes << Command("ZADD", key("marker"), 0, 0);
        } else if (const std::optional<double> next = replies[3].at(1).score()) {
            change.writes << Command("ZADD", key("marker"), *next / delayedScoreStep, 1);
        }
    }
    change.writes << m_keys.event(pauses ? "paused" : "resumed", {}, false);
    co_return change;
}

} // namespace

std::unique_ptr<ActionPlanner> bullMqPlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<BullMqPlanner>(session, queue);
}

} // namespace scoreline::queues
