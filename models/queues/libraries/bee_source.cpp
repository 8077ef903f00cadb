#include "models/queues/libraries/bee_source.h"

#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/raw_json.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline::queues {
namespace {

enum BeeLane { Delayed, Waiting, Active, Succeeded, Failed };

/// A record includes its payload, so large records are not read for table rows.
constexpr qint64 maxRowBytes = qint64{16} * 1024;
constexpr std::chrono::milliseconds maxPauseBetweenJobs{250};

QList<LibraryLane> beeLanes(const QByteArray& stem)
{
    return {LibraryLane::timed("Delayed", JobState::Scheduled, Meaning::Due, stem + "delayed",
                               Unit::Milliseconds),
            LibraryLane::ready("Waiting", {{BackingKey::Kind::ListTakenFromRight, stem + "waiting"}}),
            LibraryLane::listed("Active", JobState::Claimed,
                                {{BackingKey::Kind::ListTakenFromRight, stem + "active"}}),
            LibraryLane::listed("Succeeded", JobState::Done, {{BackingKey::Kind::Set, stem + "succeeded"}}),
            LibraryLane::listed("Failed", JobState::Dead, {{BackingKey::Kind::Set, stem + "failed"}})};
}

void fill(JobSnapshot& snapshot, const RawJson& record, bool isFull)
{
    Job& job = snapshot.job;
    const RawJson options(record.raw("options"));
    const QJsonArray errors = QJsonDocument::fromJson(options.raw("stacktraces")).array();
    job.attempt = errors.size() + (job.state == JobState::Claimed || job.state == JobState::Done ? 1 : 0);
    // `retries` counts down, and the last failure of a dead job does not lower it.
    job.maxAttempts =
        errors.size() + wholeNumber(options.number("retries")) + (job.state == JobState::Dead ? 0 : 1);
    if (job.lane == Waiting && errors.isEmpty() && !options.number("delay")) {
        job.time = options.number("timestamp");
    }
    if (isFull) {
        snapshot.setPayload(record.raw("data"));
        job.lastError = job.state == JobState::Done ? QByteArray() : errors.at(0).toString().toUtf8();
        snapshot.addEvent(options.number("timestamp"), tr("added"));
    }
}

} // namespace

BeeSource::BeeSource(Session& session, const QByteArray& stem)
    : LibrarySource(session, beeLanes(stem)), m_stem(stem)
{
}

QString BeeSource::libraryTitle() const
{
    return tr("bee-queue queue %1").arg(previewText(m_stem.chopped(1).mid(m_stem.startsWith("bq:") ? 3 : 0)));
}

void BeeSource::addQueueReads(ReadBatch& batch) const
{
    batch.request("timers", Command("PUBSUB", "NUMSUB", m_stem + "earlierDelayed"));
    batch.request("next", Command("LRANGE", m_stem + "waiting", -1, -1));
}

Task<QueueHealth> BeeSource::checkHealth(BatchReplies results, HealthScope scope)
{
    QueueHealth health;
    if (scope.hasTimedJobs) {
        health.cannotTell(tr("whether a process activates delayed jobs"), results.failure("timers"));
        if (!results.failure("timers") && results.at("timers").at(1).integer == 0) {
            health.obstacles << tr("No process with activateDelayedJobs is connected, so delayed jobs are "
                                   "not activated when they become due.");
        }
    }
    const Result<qint64> waiting = sizeOf(Waiting, results);
    const Result<qint64> active = sizeOf(Active, results);
    if (results.failure("next")) {
        health.cannotTell(tr("whether a worker is connected"), results.failure("next"));
    } else if (!waiting || !active) {
        health.cannotTell(tr("whether a worker is connected"), waiting ? active.error() : waiting.error());
    } else if (*active == 0 && *waiting > 0) {
        const bool isStuck = co_await isNotConsumed(results.at("next").at(0).bytes);
        if (isStuck) {
            health.obstacles << tr("No worker seen: jobs are waiting, and none is being taken.");
        }
    } else if (*active == 0) {
        health.observations << tr(
            "Cannot tell whether a worker is connected: idle workers leave no trace in Redis.");
    }
    co_return health;
}

Task<bool> BeeSource::isNotConsumed(QByteArray nextJob)
{
    if (m_stuckJob == nextJob) {
        co_return true;
    }
    // A live worker also has no active job between two jobs, so read again after a pause.
    co_await sleepFor(maxPauseBetweenJobs);
    const Reply next = co_await reader().readOne(Command("LRANGE", m_stem + "waiting", -1, -1));
    if (next.size() == 0 || next.at(0).bytes != nextJob) {
        co_return false;
    }
    m_stuckJob = nextJob;
    co_return true;
}

Task<QList<JobSnapshot>> BeeSource::loadDetails(QList<JobSnapshot> snapshots, Depth depth)
{
    const bool isFull = depth == Depth::Full;
    ReadBatch batch;
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        batch.requestField("record", m_stem + "jobs", snapshots[index].job.id,
                           isFull ? maxShownBytes : maxRowBytes, index);
    }
    const BatchReplies results = co_await reader().read(batch);
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        JobSnapshot& snapshot = snapshots[index];
        const Reply& stored = results.at("record", index);
        snapshot.setRecord(!stored.isNil() || results.oversize("record", index),
                           results.failure("record", index));
        if (const RawJson record(stored.bytes); record.isObject()) {
            fill(snapshot, record, isFull);
        } else if (isFull) {
            snapshot.setPayload(results, "record");
        }
        snapshot.job.canRunNow =
            isFull && snapshot.job.lane == Delayed && snapshot.record == Presence::Present;
        if (snapshot.job.lane == Active) {
            snapshot.notes << tr("bee-queue keeps no lock. If that worker has died, the job is requeued only "
                                 "when a process checks for stalled jobs.");
        }
    }
    co_return snapshots;
}

Task<RunNowPlan> BeeSource::planFor(JobSnapshot snapshot, BatchReplies /*results*/)
{
    static const Script script("libraries/bee_raise", "libraries/library");
    const QByteArray id = snapshot.job.id;
    const QList<Command> writes{Command("LPUSH", m_stem + "waiting", id),
                                Command("ZREM", m_stem + "delayed", id)};
    const Command call(script, {m_stem + "delayed", m_stem + "jobs", m_stem + "waiting"},
                       {id, scoreText(*snapshot.item.score)});
    co_return RunNowPlan{tr("The job %1 moves to the waiting list, as when bee-queue activates a delayed "
                            "job. That wakes an idle worker.")
                             .arg(previewText(id)),
                         linesOf(writes), QStringList(), call};
}

Task<std::optional<qint64>> BeeSource::readFinished(BatchReplies results)
{
    const Result<qint64> succeeded = sizeOf(Succeeded, results);
    const Result<qint64> failed = sizeOf(Failed, results);
    if (!succeeded || !failed) {
        co_return std::optional<qint64>();
    }
    // No finish time is stored, so use the growth of the two sets instead.
    const qint64 size = *succeeded + *failed;
    m_finishedGrowth += std::max<qint64>(size - m_finishedSize.value_or(size), 0);
    m_finishedSize = size;
    co_return std::optional(m_finishedGrowth);
}

} // namespace scoreline::queues
