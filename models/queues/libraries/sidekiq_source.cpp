#include "models/queues/libraries/sidekiq_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/raw_json.h"

namespace scoreline::queues {
namespace {

enum SidekiqLane { Schedule, Retry, Queues, Busy, Dead };

/// Sidekiq 8 writes a job's times in milliseconds, and earlier versions in seconds.
constexpr double minMillisecondTimestamp = 1e11;

QList<LibraryLane> sidekiqLanes(const QByteArray& prefix)
{
    return {
        LibraryLane::timed("Scheduled", JobState::Scheduled, Meaning::Due, prefix + "schedule", Unit::Seconds)
            .searched(),
        LibraryLane::timed("Retries", JobState::Scheduled, Meaning::Due, prefix + "retry", Unit::Seconds)

            .searched(),
        LibraryLane::ready("Enqueued", {}).searched(),
        LibraryLane::listed("Busy", JobState::Claimed, {}).searched(),
        LibraryLane::timed("Dead", JobState::Dead, Meaning::Finished, prefix + "dead", Unit::Seconds)
            .searched()};
}

/// A busy thread's entry wraps the job in its `payload` field.
RawJson jobIn(const QByteArray& member)
{
    const RawJson outer(member);
    return outer.raw("jid").isEmpty() && outer.number("run_at") ? RawJson(outer.text("payload")) : outer;
}

std::optional<double> timeAt(const RawJson& json, const QByteArray& name)
{
    const std::optional<double> time = json.number(name);
    return time && *time < minMillisecondTimestamp ? std::optional(*time * 1000) : time;
}

void fillRow(JobSnapshot& snapshot, const RawJson& json)
{
    Job& job = snapshot.job;
    job.name = json.text(json.raw("wrapped").isEmpty() ? "class" : "wrapped");
    const std::optional<double> retries = json.number("retry_count");
    job.attempt = (retries ? wholeNumber(retries) + 1 : 0) + (job.lane == Busy ? 1 : 0);
    // `retry: true` means the default count, which only the process knows.
    if (json.number("retry") || json.raw("retry") == "false") {
        job.maxAttempts = wholeNumber(json.number("retry")) + 1;
    }
    if (job.lane == Queues) {
        job.time = timeAt(json, "enqueued_at");
    }
}

void fillDetails(JobSnapshot& snapshot, const RawJson& json)
{
    Job& job = snapshot.job;
    if (!job.lane) {
        snapshot.notes << tr("Sidekiq does not keep jobs that succeeded, and lists a running job only after "
                             "its process's next heartbeat.");
        return;
    }
    if (!json.isObject()) {
        snapshot.setPayload(snapshot.item.member);
        snapshot.notes << tr("It is not a JSON object, so Sidekiq cannot run it.");
        return;
    }
    snapshot.setPayload(json.raw("args"));
    if (!json.text("error_class").isEmpty()) {
        job.lastError = (json.text("error_class") + ": " + json.text("error_message")).left(maxShownBytes);
    }
    snapshot.addEvent(timeAt(json, "created_at"), tr("added"));
    snapshot.addEvent(timeAt(json, "enqueued_at"),
                      tr("put in the queue %1").arg(previewText(json.text("queue"))));
    snapshot.addEvent(timeAt(json, "failed_at"), tr("failed for the first time"), true);
    snapshot.addEvent(timeAt(json, "retried_at"), tr("failed again"), true);
    snapshot.addEvent(job.claimedAt, tr("started by %1").arg(job.owner));
    if (job.lane == Dead) {
        snapshot.addEvent(job.time, tr("moved to the dead set"), true);
    }
    job.canRunNow = snapshot.item.score && !json.text("queue").isEmpty();
}

} // namespace

SidekiqSource::SidekiqSource(Session& session, const QByteArray& prefix)
    : LibrarySource(session, sidekiqLanes(prefix)), m_prefix(prefix)
{
}

QString SidekiqSource::libraryTitle() const
{
    return m_prefix.isEmpty() ? tr("Sidekiq queues")
                              : tr("Sidekiq queues under %1").arg(previewText(m_prefix));
}

BackingKey SidekiqSource::backingKeyOf(const QByteArray& queue) const
{
    return {BackingKey::Kind::ListTakenFromRight, m_prefix + "queue:" + queue};
}

QByteArray SidekiqSource::idIn(const QByteArray& member) const
{
    const QByteArray id = jobIn(member).text("jid");
    return id.isEmpty() ? member : id;
}

Task<Done> SidekiqSource::discoverBackingKeys()
{
    m_running = co_await readSidekiqProcesses(reader(), m_prefix);
    LibraryLane& ready = laneAt(Queues);
    ready.backingKeys.clear();
    ready.failure = m_running.queues ? std::nullopt : std::optional(m_running.queues.error());
    for (const QByteArray& queue : m_running.queues.value_or(QList<QByteArray>())) {
        ready.backingKeys.append(backingKeyOf(queue));
    }
    LibraryLane& busy = laneAt(Busy);
    busy.backingKeys.clear();
    busy.failure = m_running.processes ? std::nullopt : std::optional(m_running.processes.error());
    for (const SidekiqProcesses::Process& process :
         m_running.processes.value_or(QList<SidekiqProcesses::Process>())) {
        // Later versions renamed this hash.
        for (const char* ending : {":workers", ":work"}) {
            busy.backingKeys.append({BackingKey::Kind::HashValues, m_prefix + process.identity + ending});
        }
    }
    co_return Done{};
}

void SidekiqSource::addQueueReads(ReadBatch& batch) const
{
    batch.request("processed", Command("GET", m_prefix + "stat:processed"));
    batch.request("failed", Command("GET", m_prefix + "stat:failed"));
}

Task<QueueHealth> SidekiqSource::checkHealth(BatchReplies results, HealthScope scope)
{
    QList<QByteArray> queues;
    if (scope.job) {
        queues << jobIn(scope.job->item.member).text("queue");
        queues.removeAll(QByteArray());
    } else {
        queues = m_running.queues.value_or(queues);
        queues.removeIf([&](const QByteArray& queue) { return sizeOf(backingKeyOf(queue), results) == 0; });
    }
    QueueHealth health;
    m_running.checkHealth(health, queues, realNow());
    const bool isLate = scope.job && scope.hasTimedJobs && scope.job->job.time <= shownNow();
    if (isLate && health.obstacles.isEmpty()) {
        health.observations << tr("Sidekiq polls for due jobs only every few seconds.");
    }
    co_return health;
}

Task<QList<JobSnapshot>> SidekiqSource::loadDetails(QList<JobSnapshot> snapshots, Depth depth)
{
    for (JobSnapshot& snapshot : snapshots) {
        const RawJson json = jobIn(snapshot.item.member);
        fillRow(snapshot, json);
        if (snapshot.job.lane == Busy) {
            const QByteArray& hash = snapshot.item.key;
            snapshot.job.owner = previewText(hash.first(hash.lastIndexOf(':')).mid(m_prefix.size()));
            snapshot.job.claimedAt = timeAt(RawJson(snapshot.item.member), "run_at");
        }
        if (depth == Depth::Full) {
            fillDetails(snapshot, json);
        }
    }
    co_return snapshots;
}

Task<RunNowPlan> SidekiqSource::planFor(JobSnapshot snapshot, BatchReplies /*results*/)
{
    static const Script script("libraries/sidekiq_enqueue", "libraries/library");
    const BackingKeyItem& item = snapshot.item;
    const RawJson json(item.member);
    const QByteArray queue = json.text("queue");
    // Sidekiq 8 also reads a fractional number as seconds.
    const QByteArray time = json.number("created_at") >= minMillisecondTimestamp
                                ? QByteArray::number(realNow(), 'f', 0)
                                : QByteArray::number(realNow() / 1000, 'f', 3);
    QByteArray enqueued = json.with("enqueued_at", time);
    // Like Sidekiq's own retry, so that a manual run does not use up one of the job's attempts.
    const bool isRetry = snapshot.job.lane != Schedule;
    if (const std::optional<double> retries = json.number("retry_count"); retries && isRetry) {
        enqueued = RawJson(enqueued).with("retry_count", QByteArray::number(wholeNumber(retries) - 1));
    }
    const QList<Command> writes{Command("SADD", m_prefix + "queues", queue),
                                Command("LPUSH", backingKeyOf(queue).key, enqueued),
                                Command("ZREM", item.key, item.member)};
    QStringList cautions;
    if (snapshot.job.lane == Dead) {
        cautions << tr("This job is dead, and gets only one more attempt.");
    }
    const Command call(script, {item.key, m_prefix + "queues", backingKeyOf(queue).key},
                       {item.member, scoreText(*item.score), queue, enqueued});
    co_return RunNowPlan{tr("The job %1 moves to the queue %2, as with Sidekiq's “%3”. The "
                            "application's client middleware does not run.")
                             .arg(previewText(snapshot.job.id), previewText(queue),
                                  isRetry ? tr("Retry Now") : tr("Add to queue")),
                         linesOf(writes), cautions, call};
}

Task<std::optional<qint64>> SidekiqSource::readFinished(BatchReplies results)
{
    const std::optional<qint64> died = co_await LibrarySource::readFinished(results);
    if (!died || results.failure("processed") || results.failure("failed")) {
        co_return std::optional<qint64>();
    }
    const qint64 succeeded =
        wholeNumber(results.at("processed").score()) - wholeNumber(results.at("failed").score());
    co_return std::optional(succeeded + *died);
}

} // namespace scoreline::queues
