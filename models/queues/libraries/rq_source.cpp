#include "models/queues/libraries/rq_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

enum RqLane {
    ScheduledRegistry,
    Queued,
    DeferredRegistry,
    StartedRegistry,
    FinishedRegistry,
    FailedRegistry
};
enum RqField {
    Created,
    Enqueued,
    Begun,
    Ended,
    Status,
    Queue,
    WorkerName,
    RetriesLeft,
    Retries,
    RateLimitKey
};

constexpr qint64 maxWorkers = 200;
constexpr qint64 maxNameBytes = 4096;
/// zlib compresses at most about 1000:1, so this also bounds the decompressed size.
constexpr qint64 maxPackedBytes = qint64{16} * 1024;

QList<LibraryLane> rqLanes(const QByteArray& prefix, const QByteArray& queue)
{
    const auto key = [&](const char* kind) { return prefix + "rq:" + kind + ':' + queue; };
    return {
        LibraryLane::timed("Scheduled", JobState::Scheduled, Meaning::Due, key("scheduled"), Unit::Seconds),
        LibraryLane::ready("Queued", {{BackingKey::Kind::ListTakenFromLeft, key("queue")}}),
        LibraryLane::blocked("Deferred", key("deferred")),
        LibraryLane::timed("Started", JobState::Claimed, Meaning::LeaseDeadline, key("wip"), Unit::Seconds)
            .searched(),
        LibraryLane::timed("Finished", JobState::Done, Meaning::Purge, key("finished"), Unit::Seconds),
        LibraryLane::timed("Failed", JobState::Dead, Meaning::Purge, key("failed"), Unit::Seconds)};
}

Command readRqFields(const QByteArray& record)
{
    return Command("HMGET", record, "created_at", "enqueued_at", "started_at", "ended_at", "status", "origin",
                   "worker_name", "retries_left", "number_of_retries", "rate_limit_key");
}

/// RQ 2 lists a running job as `ID:execution`.
std::optional<QByteArray> jobOfExecution(const QByteArray& member)
{
    static const QRegularExpression form("^([^:]+):[0-9a-f]{32}$");
    const QRegularExpressionMatch match = form.match(QString::fromLatin1(member));
    return match.hasMatch() ? std::optional(match.captured(1).toLatin1()) : std::nullopt;
}

std::optional<double> timeAt(const Reply& field)
{
    const QDateTime time = QDateTime::fromString(QString::fromLatin1(field.bytes), Qt::ISODateWithMs);
    return time.isValid() ? std::optional(static_cast<double>(time.toMSecsSinceEpoch())) : std::nullopt;
}

/// The traceback's last line, which names the error, followed by the whole traceback.
QByteArray errorFrom(const QByteArray& packed)
{
    if (packed.isEmpty()) {
        return {};
    }
    if (packed.size() > maxPackedBytes) {
        return tr("an error that is too long to show").toUtf8();
    }
    // qUncompress() expects a four-byte size estimate before the data.
    const QByteArray text = packed.startsWith('x')
                                ? qUncompress(QByteArray("\0\0\x10\0", 4) + packed).trimmed()
                                : packed.trimmed();
    const qsizetype lastBreak = text.lastIndexOf('\n');
    return (lastBreak < 0 ? text : text.sliced(lastBreak + 1) + "\n\n" + text).left(maxShownBytes);
}

void fillRow(JobSnapshot& snapshot, const BatchReplies& results, qsizetype index)
{
    Job& job = snapshot.job;
    const Reply& fields = results.at("record", index);
    snapshot.setRecord(!fields.at(Created).isNil(), results.failure("record", index));
    const QByteArray& description = results.at("description", index).bytes;
    job.name = description.contains('(') ? description.first(description.indexOf('(')) : description;
    job.owner = previewText(fields.at(WorkerName).bytes);
    job.attempt =
        std::max<qint64>(wholeNumber(fields.at(Retries).score()) + (job.lane == StartedRegistry ? 1 : 0),
                         timeAt(fields.at(Begun)) ? 1 : 0);
    if (job.lane == Queued) {
        job.time = timeAt(fields.at(Enqueued));
    } else if (job.lane == StartedRegistry) {
        job.claimedAt = timeAt(fields.at(Begun));
    }
}

void fillRqJob(JobSnapshot& snapshot, const BatchReplies& results)
{
    Job& job = snapshot.job;
    const Reply& fields = results.at("record");
    // The arguments are a pickle, and loading one runs code.
    snapshot.setPayload(results, "description");
    const QByteArray result =
        QByteArray::fromBase64(results.at("result").at(0).at(1).field("exc_string").bytes);
    if (job.lane != FinishedRegistry) {
        job.lastError = errorFrom(result.isEmpty() ? results.at("error").bytes : result);
    }
    if (job.lastError.isEmpty() && results.failure("result")) {
        snapshot.notes << cannotTellText(tr("what its last error was"), *results.failure("result"));
    }
    snapshot.addEvent(timeAt(fields.at(Created)), tr("added"));
    snapshot.addEvent(timeAt(fields.at(Enqueued)), tr("enqueued"));
    snapshot.addEvent(timeAt(fields.at(Begun)),
                      job.owner.isEmpty() ? tr("started") : tr("started by %1").arg(job.owner));
    snapshot.addEvent(timeAt(fields.at(Ended)), job.lane == FinishedRegistry ? tr("finished") : tr("failed"),
                      job.lane != FinishedRegistry);

    if (const qint64 left = wholeNumber(fields.at(RetriesLeft).score());
        left > 0 && job.lane != FinishedRegistry) {
        snapshot.notes << countText(left, tr("It has %1 retry left."), tr("It has %1 retries left."));
    }
    const bool isLimited = !fields.at(RateLimitKey).bytes.isEmpty();
    if (isLimited) {
        snapshot.notes
            << tr("It is subject to the rate limit %1.").arg(previewText(fields.at(RateLimitKey).bytes));
    }
    if (!job.lane && fields.at(Status).bytes == "canceled") {
        job.state = JobState::Cancelled;
    } else if (!job.lane && snapshot.record == Presence::Present) {
        snapshot.notes << tr("Its record has the status %1 and the queue %2.")
                              .arg(previewText(fields.at(Status).bytes), previewText(fields.at(Queue).bytes));
    }
    job.canRunNow = job.lane == ScheduledRegistry && snapshot.record == Presence::Present && !isLimited;
}

} // namespace

RqSource::RqSource(Session& session, const QByteArray& prefix, const QByteArray& queue)
    : LibrarySource(session, rqLanes(prefix, queue)), m_prefix(prefix), m_queue(queue)
{
}

QString RqSource::libraryTitle() const
{
    return tr("RQ queue %1").arg(previewText(m_queue));
}

bool RqSource::memberMatches(const QByteArray& member, const QByteArray& id) const
{
    return jobOfExecution(member) == id;
}

void RqSource::addQueueReads(ReadBatch& batch) const
{
    batch.request("suspended", Command("EXISTS", key("suspended")));
    batch.request("scheduler", Command("EXISTS", key("scheduler-lock:" + m_queue)));
    batch.request("workers", Command("SSCAN", key("workers:" + m_queue), 0, "COUNT", maxWorkers));
}

Task<QueueHealth> RqSource::checkHealth(BatchReplies results, HealthScope scope)
{
    QueueHealth health = co_await checkWorkers(results);
    if (results.count("suspended") == 1) {
        health.obstacles.prepend(tr("The queue is paused: all RQ workers are suspended."));
    }
    health.cannotTell(tr("whether the workers are suspended"), results.failure("suspended"));
    if (scope.hasTimedJobs) {
        if (results.count("scheduler") == 0) {
            health.obstacles << tr("No scheduler is running, so scheduled jobs are not enqueued when they "
                                   "become due. Start a worker with --with-scheduler.");
        }
        health.cannotTell(tr("whether a scheduler is running"), results.failure("scheduler"));
    }
    co_return health;
}

Task<QueueHealth> RqSource::checkWorkers(BatchReplies results)
{
    const Reply& listed = results.at("workers").at(1);
    const qsizetype count = std::min<qsizetype>(listed.size(), maxWorkers);
    ReadBatch batch;
    for (qsizetype index = 0; index < count; ++index) {
        const QByteArray& name = listed.at(index).bytes;
        const QByteArray hash = name.startsWith(key("worker:")) ? name : m_prefix + name;
        batch.request("worker", Command("HMGET", hash, "last_heartbeat", "death", "state"), index);
    }
    const BatchReplies workers = co_await reader().read(batch);
    std::optional<Error> failure = results.failure("workers");
    qint64 alive = 0;
    qint64 busy = 0;
    double latest = 0;
    for (qsizetype index = 0; index < count; ++index) {
        failure = failure ? failure : workers.failure("worker", index);
        const Reply& fields = workers.at("worker", index);
        if (const std::optional<double> heartbeat = timeAt(fields.at(0)); heartbeat && fields.at(1).isNil()) {
            ++alive;
            busy += fields.at(2).bytes == "busy" ? 1 : 0;
            latest = std::max(latest, *heartbeat);
        }
    }
    QueueHealth health;
    if (alive > 0) {
        health.observations
            << countText(alive, tr("%1 worker is registered."), tr("%1 workers are registered."))
            << tr("The last heartbeat was %1.").arg(relativeTime(std::min(latest, realNow()), realNow()));
        if (busy == alive) {
            health.observations << tr("Every worker is busy.");
        }
    } else if (failure) {
        health.cannotTell(tr("whether a worker is running"), failure);
    } else if (results.at("workers").at(0).bytes != "0" || count < listed.size()) {
        health.unknowns << tr(
            "Cannot tell whether a worker is running: too many dead workers are still registered.");
    } else {
        health.obstacles << tr("No worker seen: none is registered for this queue.");
    }
    co_return health;
}

Task<QList<JobSnapshot>> RqSource::resolveExecutionIds(QList<JobSnapshot> snapshots)
{
    // In RQ 1, a job's own id can look like `ID:execution`.
    ReadBatch batch;
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        const Job& job = snapshots[index].job;
        if (job.lane == StartedRegistry && jobOfExecution(job.id)) {
            batch.request("is a job", Command("EXISTS", key("job:" + job.id)), index);
        }
    }
    const BatchReplies results = co_await reader().read(batch);
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        if (results.count("is a job", index) == 0) {
            snapshots[index].job.id = *jobOfExecution(snapshots[index].job.id);
        }
    }
    co_return snapshots;
}

Task<QList<JobSnapshot>> RqSource::loadDetails(QList<JobSnapshot> snapshots, Depth depth)
{
    snapshots = co_await resolveExecutionIds(snapshots);
    const bool isFull = depth == Depth::Full;
    ReadBatch batch;
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        const Job& job = snapshots[index].job;
        const QByteArray record = key("job:" + job.id);
        batch.request("record", readRqFields(record), index);
        batch.requestField("description", record, "description", isFull ? maxShownBytes : maxNameBytes,
                           index);
        if (isFull) {
            batch.requestField("error", record, "exc_info", maxShownBytes);
        }
        if (isFull && job.lane == FailedRegistry) {
            batch.request("result", Command("XREVRANGE", key("results:" + job.id), "+", "-", "COUNT", 1));
        }
    }
    const BatchReplies results = co_await reader().read(batch);
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        fillRow(snapshots[index], results, index);
    }
    if (isFull) {
        fillRqJob(snapshots.first(), results);
    }
    co_return snapshots;
}

Task<RunNowPlan> RqSource::planFor(JobSnapshot snapshot, BatchReplies /*results*/)
{
    static const Script script("libraries/rq_enqueue", "libraries/library");
    const QByteArray id = snapshot.job.id;
    const QByteArray record = key("job:" + id);
    const QByteArray list = key("queue:" + m_queue);
    const Reply stored = co_await session().client.call(
        Command("HMGET", record, "ttl", "enqueue_at_front", "enqueue_at_front_on_retry", "ended_at"));
    const QByteArray time = isoText(session().clock.runningTime()).toLatin1().left(23) + "000Z";
    const qint64 lifetime = std::max<qint64>(wholeNumber(stored.at(0).score()), 0);
    const bool isRetryForFront = stored.at(2).bytes == "1" && !stored.at(3).bytes.isEmpty();
    const char* push = stored.at(1).bytes == "1" || isRetryForFront ? "LPUSH" : "RPUSH";

    QList<Command> writes{
        Command("SADD", key("queues"), list),
        Command("HSET", record, "status", "queued", "origin", m_queue, "enqueued_at", time)};
    if (lifetime > 0) {
        writes << Command("EXPIRE", record, lifetime);
    }
    writes << Command(push, list, id) << Command("ZREM", snapshot.item.key, id);
    const Command call(
        script, {snapshot.item.key, record, list, key("queues")},
        {id, scoreText(*snapshot.item.score), m_queue, time, QByteArray::number(lifetime), push});
    co_return RunNowPlan{tr("The job %1 moves to its queue, as when RQ's scheduler enqueues it. This works "
                            "without a running scheduler.")
                             .arg(previewText(id)),
                         linesOf(writes), QStringList(), call};
}

} // namespace scoreline::queues
