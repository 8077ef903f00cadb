#include "models/queues/libraries/bull_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"

namespace scoreline::queues {
namespace {

constexpr qint64 maxCheckedLocks = 500;

enum BullField { Name, Options, Added, Started, Finished, Failures, Starts, Ends, Worker, Stalls };

Command readBullFields(const QByteArray& record)
{
    return Command("HMGET", record, "name", "opts", "timestamp", "processedOn", "finishedOn", "attemptsMade",
                   "ats", "atm", "pb", "stc");
}

/// A worker's connection name is `prefix:` plus the queue's name in Base64. Both may contain colons.
qint64 countWorkers(const QByteArray& clientList, const QByteArray& stem, int database)
{
    QList<QByteArray> names;
    const QByteArray queue = stem.chopped(1);
    for (qsizetype colon = queue.indexOf(':'); colon >= 0; colon = queue.indexOf(':', colon + 1)) {
        const QByteArray name = " name=" + queue.first(colon + 1) + queue.sliced(colon + 1).toBase64();
        names << name + ' ' << name + ":w:";
    }
    const QByteArray inDatabase = " db=" + QByteArray::number(database) + ' ';
    const QList<QByteArray> clients = clientList.split('\n');
    return std::ranges::count_if(clients, [&](const QByteArray& client) {
        return client.contains(inDatabase) &&
               std::ranges::any_of(names, [&](const QByteArray& name) { return client.contains(name); });
    });
}

void fillBullJob(JobSnapshot& snapshot, const BatchReplies& results)
{
    Job& job = snapshot.job;
    const Reply& fields = results.at("record");
    snapshot.setPayload(results, "payload");
    if (job.state != JobState::Done) {
        job.lastError = results.oversize("error") ? tr("an error that is too long to show").toUtf8()
                                                  : results.at("error").bytes;
    }
    snapshot.addEvent(fields.at(Added).score(), tr("added"));
    snapshot.addEvent(fields.at(Started).score(),
                      job.owner.isEmpty() ? tr("became active") : tr("became active on %1").arg(job.owner));
    const bool isDead = job.state == JobState::Dead;
    snapshot.addEvent(fields.at(Finished).score(), isDead ? tr("failed") : tr("completed"), isDead);

    if (const qint64 stalls = wholeNumber(fields.at(Stalls).score()); stalls > 0) {
        snapshot.notes << countText(stalls, tr("It has stalled %1 time."), tr("It has stalled %1 times."));
    }
    if (results.count("limited") == 1) {
        snapshot.notes << tr("It is rate limited: the queue's limiter has delayed it.");
    }
    if (const qint64 children = results.count("children").value_or(0); children > 0) {
        snapshot.notes << countText(children, tr("%1 of its children has not finished."),
                                    tr("%1 of its children have not finished."));
    }
    if (!job.lane && snapshot.record == Presence::Present) {
        snapshot.notes << tr("Its record exists, but no worker will find it.");
    } else if (!job.lane && snapshot.record == Presence::Missing) {
        snapshot.notes << tr(
            "It has no record either. Jobs can be configured to be removed when they finish.");
    }
}

} // namespace

BullSource::BullSource(Session& session, const QByteArray& stem) : BullSource(session, stem, lanesOf(stem)) {}

BullSource::BullSource(Session& session, QByteArray stem, QList<LibraryLane> lanes)
    : LibrarySource(session, std::move(lanes)), m_stem(std::move(stem))
{
}

QList<LibraryLane> BullSource::lanesOf(const QByteArray& stem)
{
    constexpr BackingKey::Kind list = BackingKey::Kind::ListTakenFromRight;
    return {
        LibraryLane::timed("Delayed", JobState::Scheduled, Meaning::Due, stem + "delayed",
                           Unit::MillisecondsWithSequence),
        LibraryLane::ready("Waiting", {{list, stem + "paused"}, {list, stem + "wait"}}),
        LibraryLane::listed("Active", JobState::Claimed, {{list, stem + "active"}}),
        LibraryLane::timed("Completed", JobState::Done, Meaning::Finished, stem + "completed",
                           Unit::Milliseconds),
        LibraryLane::timed("Failed", JobState::Dead, Meaning::Finished, stem + "failed", Unit::Milliseconds)};
}

QString BullSource::libraryTitle() const
{
    return tr("Bull queue %1").arg(queueName());
}

QString BullSource::queueName() const
{
    // The end of a custom prefix cannot be detected, so it is shown as part of the name.
    return previewText(m_stem.chopped(1).mid(m_stem.startsWith("bull:") ? 5 : 0));
}

QString BullSource::priorityCaution()
{
    return tr("Its position among the prioritized jobs is recalculated when the script runs.");
}

void BullSource::addQueueReads(ReadBatch& batch) const
{
    batch.request("paused", Command("EXISTS", key("meta-paused")));
    batch.request("checked", Command("GET", key("stalled-check")));
    batch.request("clients", Command("CLIENT", "LIST").routedBy(key("wait")));
    batch.request("active", Command("LRANGE", key("active"), 0, maxCheckedLocks));
}

Task<QueueHealth> BullSource::checkHealth(BatchReplies results, HealthScope /*scope*/)
{
    QueueHealth health;
    if (results.count("paused") == 1) {
        health.obstacles << tr("The queue is paused.");
    }
    health.cannotTell(tr("whether the queue is paused"), results.failure("paused"));

    const Reply& active = results.at("active");
    ReadBatch batch;
    for (qsizetype index = 0; index < active.size(); ++index) {
        batch.request("lock", Command("PTTL", key(active.at(index).bytes + ":lock")), index);
    }
    // A job that has finished since the list was read has no lock either.
    if (active.size() > 0) {
        batch.request("active", Command("LRANGE", key("active"), 0, maxCheckedLocks));
    }
    const BatchReplies locks = co_await reader().read(batch);
    const std::vector<Reply>& stillActive = locks.at("active").items;
    bool isKnown = !results.failure("active") && active.size() <= maxCheckedLocks;
    qint64 held = 0;
    qint64 lost = 0;
    for (qsizetype index = 0; index < active.size(); ++index) {
        const std::optional<qint64> left = locks.count("lock", index);
        const auto isThisJob = [&](const Reply& id) { return id.bytes == active.at(index).bytes; };
        isKnown = isKnown && left;
        held += left > 0 ? 1 : 0;
        lost += left == -2 && std::ranges::any_of(stillActive, isThisJob) ? 1 : 0;
    }
    health.expiredLeases = isKnown ? std::optional(lost) : std::nullopt;
    checkWorkers(health, results, held > 0);
    co_return health;
}

void BullSource::checkWorkers(QueueHealth& health, const BatchReplies& results, bool isAnyLockHeld) const
{
    const qint64 connected =
        countWorkers(results.at("clients").bytes, m_stem, session().client.endpoint().database);
    if (connected > 0) {
        health.observations << countText(connected, tr("%1 worker is connected."),
                                         tr("%1 workers are connected."));
        return;
    }
    const std::optional<double> checked = results.at("checked").score();
    if (checked) {
        health.observations
            << tr("A worker checked for stalled jobs %1.").arg(relativeTime(*checked, realNow()));
    } else if (isAnyLockHeld) {
        health.observations << tr("A worker holds a job's lock.");
    }
    // Those signs outlast a dead worker and lapse between a live worker's checks, so they prove nothing.
    const QString question = tr("whether a worker is connected");
    if (results.failure("clients")) {
        health.cannotTell(question, results.failure("clients"));
    } else if (m_stem.first(std::max<qsizetype>(m_stem.chopped(1).lastIndexOf(':'), 0)).contains(' ')) {
        health.unknowns
            << tr("Cannot tell %1: the queue's prefix contains a space, which connection names do not allow.")
                   .arg(question);
    } else {
        health.obstacles << tr("No worker seen: no client is connected under this queue's name.");
    }
}

Task<QList<JobSnapshot>> BullSource::loadDetails(QList<JobSnapshot> snapshots, Depth depth)
{
    ReadBatch batch;
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        addJobReads(batch, snapshots[index], index, depth);
    }
    const BatchReplies results = co_await reader().read(batch);
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        fillRow(snapshots[index], results, index);
    }
    if (depth == Depth::Full) {
        JobSnapshot& snapshot = snapshots.first();
        fillBullJob(snapshot, results);
        snapshot.job.canRunNow = snapshot.job.lane == 0 && snapshot.record == Presence::Present;
        if (results.failure("lock") && !snapshot.recordFailure) {
            snapshot.notes << cannotTellText(tr("whether its lock is held"), *results.failure("lock"));
        }
    }
    co_return snapshots;
}

void BullSource::addJobReads(ReadBatch& batch, const JobSnapshot& snapshot, qsizetype index, Depth depth)
{
    const Job& job = snapshot.job;
    const QByteArray record = key(job.id);
    // Read the lock first, so that the record shows whether the job has finished since.
    if (job.state == JobState::Claimed) {
        batch.request("lock", Command("PTTL", record + ":lock"), index);
    } else if (job.lane && laneAt(*job.lane).isReady) {
        batch.request("had children", Command("EXISTS", record + ":processed"), index);
    }
    batch.request("record", readBullFields(record), index);
    if (depth == Depth::Full) {
        batch.requestField("payload", record, "data", maxShownBytes);
        batch.requestField("error", record, "failedReason", maxShownBytes);
        batch.request("limited", Command("SISMEMBER", key("limiter:limited"), job.id));
        batch.request("children", Command("SCARD", record + ":dependencies"));
    }
}

void BullSource::fillRow(JobSnapshot& snapshot, const BatchReplies& results, qsizetype index)
{
    Job& job = snapshot.job;
    const Reply& fields = results.at("record", index);
    snapshot.setRecord(!fields.at(Added).isNil() || !fields.at(Options).isNil(),
                       results.failure("record", index));
    const RawJson options(fields.at(Options).bytes);
    job.name = fields.at(Name).bytes == "__default__" ? QByteArray() : fields.at(Name).bytes;
    job.owner = previewText(fields.at(Worker).bytes);
    if (snapshot.record == Presence::Present) {
        job.maxAttempts = std::max<qint64>(wholeNumber(options.number("attempts")), 1);
    }
    // Bull counts an attempt when it ends, and BullMQ also when it starts.
    const qint64 ended =
        std::max(wholeNumber(fields.at(Failures).score()), wholeNumber(fields.at(Ends).score()));
    job.attempt =
        std::max<qint64>({wholeNumber(fields.at(Starts).score()), fields.at(Started).isNil() ? 0 : 1,
                          ended + (job.state == JobState::Claimed ? 1 : 0)});

    if (job.state == JobState::Claimed) {
        job.claimedAt = fields.at(Started).score();
        const std::optional<qint64> left = results.count("lock", index);
        snapshot.hasLostLock = left == -2 && fields.at(Finished).isNil();
        if (left >= 0) {
            job.time = realNow() + static_cast<double>(*left);
        }
    }
    // The time at which a job became ready is known only if it was ready as soon as it was added.
    const bool wasHeldBack = job.attempt > 0 || options.number("delay").value_or(0) > 0;
    if (results.count("had children", index) == 0 && !wasHeldBack) {
        job.time = fields.at(Added).score();
    }
}

Task<RunNowPlan> BullSource::planFor(JobSnapshot snapshot, BatchReplies results)
{
    static const Script script("libraries/bull_promote", "libraries/library");
    if (const std::optional<Error> failure = results.failure("paused")) {
        co_return fail(*failure);
    }
    const QByteArray id = snapshot.job.id;
    const bool isPaused = results.count("paused") == 1;
    const QByteArray target = key(isPaused ? "paused" : "wait");
    const Reply priority = co_await session().client.call(Command("HGET", key(id), "priority"));
    QList<Command> writes;
    QStringList cautions;
    if (priority.score().value_or(0) == 0) {
        writes << Command("LPUSH", target, id);
    } else {
        const QList<Command> counts{Command("LLEN", target),
                                    Command("ZCOUNT", key("priority"), 0, priority.bytes)};
        const QList<Reply> counted = co_await session().client.callAll(counts);
        const Reply next = co_await session().client.call(
            Command("LINDEX", target, counted[0].integer - counted[1].integer));
        writes << Command("ZADD", key("priority"), priority.bytes, id)
               << (next.isNil() ? Command("RPUSH", target, id)
                                : Command("LINSERT", target, "BEFORE", next.bytes, id));
        cautions << priorityCaution();
    }
    const QByteArray channel = key("waiting@scoreline");
    writes << Command("HSET", key(id), "delay", 0) << Command("ZREM", key("delayed"), id)
           << Command("PUBLISH", channel, id);
    const Command call(script,
                       {key("delayed"), key(id), target, key("priority"), key("meta-paused"), key("meta")},
                       {id, scoreText(*snapshot.item.score), priority.bytes, isPaused ? "1" : "0", channel});
    co_return RunNowPlan{tr("The job %1 moves to the waiting jobs, as with Bull's promote(). No event is "
                            "sent to listeners if this user is not allowed to PUBLISH.")
                             .arg(previewText(id)),
                         linesOf(writes), cautions, call};
}

} // namespace scoreline::queues
