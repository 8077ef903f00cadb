#include "models/queues/libraries/bullmq_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::queues {
namespace {

enum Setting { Paused, Concurrency, RateLimit, Version };

constexpr qsizetype readyLane = 1;
constexpr double priorityStep = 4'294'967'296;
/// What Worker.rateLimit() sets the counter to.
constexpr double manualRateLimit = 9'007'199'254'740'991;

/// Before version 6 a paused queue's jobs wait in `paused`, which replaces `wait` when it resumes. Version 6
/// merges the two, so `paused` is the safe choice when the version is unknown.
bool pausesInPlace(const QByteArray& version)
{
    return version.startsWith("bullmq:") && version.mid(7).split('.').first().toInt() >= 6;
}

} // namespace

BullMqSource::BullMqSource(Session& session, const QByteArray& stem)
    : BullSource(session, stem, allLanesOf(stem))
{
}

QList<LibraryLane> BullMqSource::allLanesOf(const QByteArray& stem)
{
    QList<LibraryLane> all = lanesOf(stem);
    all[readyLane].backingKeys.append({BackingKey::Kind::SortedSet, stem + "prioritized"});
    all.insert(readyLane + 1, LibraryLane::blocked("Waiting children", stem + "waiting-children"));
    return all;
}

QString BullMqSource::libraryTitle() const
{
    return m_isBull ? BullSource::libraryTitle() : tr("BullMQ queue %1").arg(queueName());
}

void BullMqSource::addQueueReads(ReadBatch& batch) const
{
    BullSource::addQueueReads(batch);
    batch.request("meta", Command("HMGET", key("meta"), "paused", "concurrency", "max", "version"));
    batch.request("started", Command("GET", key("limiter")));
    batch.request("window", Command("PTTL", key("limiter")));
}

void BullMqSource::detectBull(const BatchReplies& results)
{
    m_isBull = m_isBull || results.count("paused") == 1;
}

Task<QueueHealth> BullMqSource::checkHealth(BatchReplies results, HealthScope scope)
{
    detectBull(results);
    QueueHealth health = co_await BullSource::checkHealth(results, scope);
    if (m_isBull) {
        co_return health;
    }
    // Whether Bull's own flag can be read does not matter here.
    if (results.failure("paused")) {
        health.unknowns.removeFirst();
    }
    if (!results.at("meta").at(Paused).isNil()) {
        health.obstacles.prepend(tr("The queue is paused."));
    }
    health.cannotTell(tr("whether the queue is paused"), results.failure("meta"));
    checkLimits(health, results);
    co_return health;
}

void BullMqSource::checkLimits(QueueHealth& health, const BatchReplies& results) const
{
    const Reply& meta = results.at("meta");
    const std::optional<double> concurrency = meta.at(Concurrency).score();
    const qint64 active = sizeOf(BackingKey{.key = key("active")}, results);
    if (concurrency && active >= wholeNumber(concurrency)) {
        health.obstacles
            << tr("The queue is at its concurrency limit of %1.").arg(countText(wholeNumber(concurrency)));
    }
    health.cannotTell(tr("whether the queue is rate limited"), results.failure("started"));
    const std::optional<double> started = results.at("started").score();
    const qint64 left = results.count("window").value_or(0);
    if (!started || left <= 0) {
        return;
    }
    const QString leftText = codec().lengthText(static_cast<double>(left));
    const std::optional<double> limit = meta.at(RateLimit).score();
    if (*started >= limit.value_or(manualRateLimit)) {
        health.obstacles << tr("The queue is rate limited for another %1.").arg(leftText);
    } else if (!limit) {
        health.observations << tr("It may be rate limited: a limiter has counted %1 in a window that ends in "
                                  "%2, and only the workers know the limit.")
                                   .arg(countText(wholeNumber(started), tr("%1 job"), tr("%1 jobs")),
                                        leftText);
    }
}

Task<RunNowPlan> BullMqSource::planFor(JobSnapshot snapshot, BatchReplies results)
{
    static const Script script("libraries/bullmq_promote", "libraries/library");
    detectBull(results);
    if (m_isBull) {
        co_return co_await BullSource::planFor(snapshot, results);
    }
    if (const std::optional<Error> failure = results.failure("meta")) {
        co_return fail(*failure);
    }
    const QByteArray id = snapshot.job.id;
    const Reply& meta = results.at("meta");
    const bool isPaused = !meta.at(Paused).isNil();
    const bool usesPausedList =
        !pausesInPlace(meta.at(Version).bytes) || sizeOf(BackingKey{.key = key("paused")}, results) > 0;
    const QByteArray target = key(isPaused && usesPausedList ? "paused" : "wait");
    const QList<Command> reads{Command("HGET", key(id), "priority"), Command("GET", key("pc"))};
    const QList<Reply> stored = co_await session().client.callAll(reads);

    QList<Command> writes;
    QStringList cautions;
    if (const double priority = stored[0].score().value_or(0); priority == 0) {
        writes << Command("LPUSH", target, id);
    } else {
        const double counter = std::fmod(stored[1].score().value_or(0) + 1, priorityStep);
        writes << Command("INCR", key("pc"))
               << Command("ZADD", key("prioritized"), priority * priorityStep + counter, id);
        cautions << priorityCaution();
    }
    if (!isPaused) {
        writes << Command("ZADD", key("marker"), 0, 0);
    }
    writes << Command("XADD", key("events"), "*", "event", "waiting", "jobId", id, "prev", "delayed")
           << Command("HSET", key(id), "delay", 0) << Command("ZREM", key("delayed"), id);
    const Command call(script,
                       {key("delayed"), key(id), target, key("prioritized"), key("pc"), key("marker"),
                        key("events"), key("meta"), key("meta-paused")},
                       {id, scoreText(*snapshot.item.score), stored[0].bytes, isPaused ? "1" : "0"});
    co_return RunNowPlan{
        tr("The job %1 moves to the waiting jobs, as with BullMQ's promote().").arg(previewText(id)),
        linesOf(writes), cautions, call};
}

} // namespace scoreline::queues
