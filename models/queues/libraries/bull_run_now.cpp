#include "models/base/values/bytes.h"
#include "models/queues/libraries/bull.h"

#include <cmath>

namespace scoreline::queues {
namespace {

constexpr double priorityStep = 4'294'967'296;

/// Before version 6 a paused queue's jobs wait in `paused`, which replaces `wait` when it resumes. Version 6
/// merges the two, so `paused` is the safe choice when the version is unknown.
bool pausesInPlace(const QByteArray& version)
{
    return version.startsWith("bullmq:") && version.mid(7).split('.').first().toInt() >= 6;
}

QString priorityCaution()
{
    return tr("Its position among the prioritized jobs is recalculated when the script runs.");
}

} // namespace

Task<RunNowPlan> BullCode::planRunNow(QueueReader& reader, DescribedQueue queue, JobSnapshot snapshot) const
{
    const Reply paused =
        co_await reader.session().client.call(Command("EXISTS", queue.key(queue.library->paused->key)));
    const QByteArray id = snapshot.job.id;
    const bool isPaused = paused.integer == 1;
    const QByteArray target = queue.keyEndingIn(isPaused ? "paused" : "wait");
    const Reply priority =
        co_await reader.session().client.call(Command("HGET", queue.keyEndingIn(id), "priority"));
    QList<Command> writes;
    QStringList cautions;
    if (priority.score().value_or(0) == 0) {
        writes << Command("LPUSH", target, id);
    } else {
        const QList<Command> counts{Command("LLEN", target),
                                    Command("ZCOUNT", queue.keyEndingIn("priority"), 0, priority.bytes)};
        const QList<Reply> counted = co_await reader.session().client.callAll(counts);
        const Reply next = co_await reader.session().client.call(
            Command("LINDEX", target, counted[0].integer - counted[1].integer));
        writes << Command("ZADD", queue.keyEndingIn("priority"), priority.bytes, id)
               << (next.isNil() ? Command("RPUSH", target, id)
                                : Command("LINSERT", target, "BEFORE", next.bytes, id));
        cautions << priorityCaution();
    }
    const QByteArray channel = queue.keyEndingIn("waiting@scoreline");
    writes << Command("HSET", queue.keyEndingIn(id), "delay", 0)
           << Command("ZREM", queue.keyEndingIn("delayed"), id) << Command("PUBLISH", channel, id);
    const Command call(runNowScriptOf(queue),
                       {queue.keyEndingIn("delayed"), queue.keyEndingIn(id), target,
                        queue.keyEndingIn("priority"), queue.keyEndingIn("meta-paused"),
                        queue.keyEndingIn("meta")},
                       {id, scoreText(*snapshot.item.score), priority.bytes, isPaused ? "1" : "0", channel});
    co_return RunNowPlan{tr("The job %1 moves to the waiting jobs, as with Bull's promote(). No event is "
                            "sent to listeners if this user is not allowed to PUBLISH.")
                             .arg(previewText(id)),
                         linesOf(writes), cautions, call};
}

Task<RunNowPlan> BullMqCode::planRunNow(QueueReader& reader, DescribedQueue queue, JobSnapshot snapshot) const
{
    const QByteArray id = snapshot.job.id;
    const QList<Command> reads{Command("HGET", queue.keyEndingIn(id), "priority"),
                               Command("GET", queue.keyEndingIn("pc")),
                               Command("HMGET", queue.keyEndingIn("meta"), "paused", "version"),
                               Command("LLEN", queue.keyEndingIn("paused"))};
    const QList<Reply> stored = co_await reader.session().client.callAll(reads);
    const bool isPaused = !stored[2].at(0).isNil();
    const bool usesPausedList = !pausesInPlace(stored[2].at(1).bytes) || stored[3].integer > 0;
    const QByteArray target = queue.keyEndingIn(isPaused && usesPausedList ? "paused" : "wait");

    QList<Command> writes;
    QStringList cautions;
    if (const double priority = stored[0].score().value_or(0); priority == 0) {
        writes << Command("LPUSH", target, id);
    } else {
        const double counter = std::fmod(stored[1].score().value_or(0) + 1, priorityStep);
        writes << Command("INCR", queue.keyEndingIn("pc"))
               << Command("ZADD", queue.keyEndingIn("prioritized"), priority * priorityStep + counter, id);
        cautions << priorityCaution();
    }
    if (!isPaused) {
        writes << Command("ZADD", queue.keyEndingIn("marker"), 0, 0);
    }
    writes << Command("XADD", queue.keyEndingIn("events"), "*", "event", "waiting", "jobId", id, "prev",
                      "delayed")
           << Command("HSET", queue.keyEndingIn(id), "delay", 0)
           << Command("ZREM", queue.keyEndingIn("delayed"), id);
    const Command call(runNowScriptOf(queue),
                       {queue.keyEndingIn("delayed"), queue.keyEndingIn(id), target,
                        queue.keyEndingIn("prioritized"), queue.keyEndingIn("pc"),
                        queue.keyEndingIn("marker"), queue.keyEndingIn("events"), queue.keyEndingIn("meta"),
                        queue.keyEndingIn("meta-paused")},
                       {id, scoreText(*snapshot.item.score), stored[0].bytes, isPaused ? "1" : "0"});
    co_return RunNowPlan{
        tr("The job %1 moves to the waiting jobs, as with BullMQ's promote().").arg(previewText(id)),
        linesOf(writes), cautions, call};
}

} // namespace scoreline::queues
