#include "models/queues/libraries/bull_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/libraries/raw_json.h"

#include <algorithm>

namespace scoreline::queues {
namespace {

constexpr qint64 mostCheckedLocks = 500;

enum BullField { Name, Options, Added, Started, Finished, Failures, Starts, Ends, Worker, Stalls };

Command readBullFields(const QByteArray& record)
{
    return Command("HMGET", record, "name", "opts", "timestamp", "processedOn", "finishedOn", "attemptsMade",
                   "ats", "atm", "pb", "stc");
}

/// A worker names its connection `prefix:` and the queue's name in Base64. Either may hold colons.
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
    return std::count_if(clients.begin(), clients.end(), [&](const QByteArray& client) {
        return client.contains(inDatabase) &&
               std::any_of(names.begin(), names.end(),
                           [&](const QByteArray& name) { return client.contains(name); });
    });
}

void fillBullJob(Sighting& sighting, const Answers& answers)
{
    Job& job = sighting.job;
    const Reply& fields = answers.at("record");
    sighting.setPayload(answers, "payload");
    if (job.state != JobState::Done) {
        job.lastError = answers.oversize("error") ? tr("an error that is too long to show").toUtf8()
                                                  : answers.at("error").bytes;
    }
    sighting.tell(fields.at(Added).score(), tr("added"));
    sighting.tell(fields.at(Started).score(),
                  job.owner.isEmpty() ? tr("claimed") : tr("claimed by %1").arg(job.owner));
    const bool isDead = job.state == JobState::Dead;
    sighting.tell(fields.at(Finished).score(), isDead ? tr("failed for good") : tr("done"), isDead);

    if (const qint64 stalls = wholeNumber(fields.at(Stalls).score()); stalls > 0) {
        sighting.notes << countText(stalls, tr("It has stalled %1 time."), tr("It has stalled %1 times."));
    }
    if (answers.count("limited") == 1) {
        sighting.notes << tr("It is rate limited: the queue's limiter put it back.");
    }
    if (const qint64 children = answers.count("children").value_or(0); children > 0) {
        sighting.notes << countText(children, tr("%1 of its children has not finished."),
                                    tr("%1 of its children have not finished."));
    }
    if (!job.lane && sighting.record == Presence::Present) {
        sighting.notes << tr("Its record exists, but no worker will find it.");
    } else if (!job.lane && sighting.record == Presence::Missing) {
        sighting.notes << tr("It has no record either. A job may be set to be removed when it has finished.");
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
    constexpr Shelf::Kind list = Shelf::Kind::ListTakenFromRight;
    return {LibraryLane::timed(JobState::Scheduled, Meaning::Due, stem + "delayed",
                               Unit::MillisecondsWithSequence),
            LibraryLane::ready({{list, stem + "paused"}, {list, stem + "wait"}}),
            LibraryLane::listed(JobState::Claimed, {{list, stem + "active"}}),
            LibraryLane::timed(JobState::Done, Meaning::Finished, stem + "completed", Unit::Milliseconds),
            LibraryLane::timed(JobState::Dead, Meaning::Finished, stem + "failed", Unit::Milliseconds)};
}

QString BullSource::libraryTitle() const
{
    return tr("Bull queue %1").arg(queueName());
}

QString BullSource::queueName() const
{
    // Nothing marks where a prefix of the user's own ends, so such a prefix is shown too.
    return previewText(m_stem.chopped(1).mid(m_stem.startsWith("bull:") ? 5 : 0));
}

QString BullSource::placeCaution()
{
    return tr("Its place among the prioritized jobs is worked out again when the script runs.");
}

void BullSource::askAboutQueue(Questions& questions) const
{
    questions.ask("paused", Command("EXISTS", key("meta-paused")));
    questions.ask("checked", Command("GET", key("stalled-check")));
    questions.ask("clients", Command("CLIENT", "LIST").near(key("wait")));
    questions.ask("active", Command("LRANGE", key("active"), 0, mostCheckedLocks));
}

Task<Outlook> BullSource::survey(Answers answers, Concern /*concern*/)
{
    Outlook outlook;
    if (answers.count("paused") == 1) {
        outlook.obstacles << tr("The queue is paused.");
    }
    outlook.cannotTell(tr("whether the queue is paused"), answers.failure("paused"));

    const Reply& active = answers.at("active");
    Questions questions;
    for (qsizetype index = 0; index < active.size(); ++index) {
        questions.ask("lock", Command("PTTL", key(active.at(index).bytes + ":lock")), index);
    }
    // A job that has finished since the list was read has no lock either.
    if (active.size() > 0) {
        questions.ask("active", Command("LRANGE", key("active"), 0, mostCheckedLocks));
    }
    const Answers locks = co_await reader().read(questions);
    const std::vector<Reply>& stillActive = locks.at("active").items;
    bool isKnown = !answers.failure("active") && active.size() <= mostCheckedLocks;
    qint64 held = 0;
    qint64 lost = 0;
    for (qsizetype index = 0; index < active.size(); ++index) {
        const std::optional<qint64> left = locks.count("lock", index);
        const auto isThisJob = [&](const Reply& id) { return id.bytes == active.at(index).bytes; };
        isKnown = isKnown && left;
        held += left > 0 ? 1 : 0;
        lost += left == -2 && std::any_of(stillActive.begin(), stillActive.end(), isThisJob) ? 1 : 0;
    }
    outlook.expiredLeases = isKnown ? std::optional(lost) : std::nullopt;
    surveyWorkers(outlook, answers, held > 0);
    co_return outlook;
}

void BullSource::surveyWorkers(Outlook& outlook, const Answers& answers, bool isAnyLockHeld) const
{
    const qint64 connected =
        countWorkers(answers.at("clients").bytes, m_stem, session().client.endpoint().database);
    if (connected > 0) {
        outlook.signs << countText(connected, tr("%1 worker is connected."), tr("%1 workers are connected."));
        return;
    }
    const std::optional<double> checked = answers.at("checked").score();
    if (checked) {
        outlook.signs << tr("A worker checked for stalled jobs %1.").arg(relativeTime(*checked, realNow()));
    } else if (isAnyLockHeld) {
        outlook.signs << tr("A worker holds a job's lock.");
    }
    // Those traces outlast their worker, and lapse between a live worker's checks, so they prove nothing.
    const QString question = tr("whether a worker is connected");
    if (answers.failure("clients")) {
        outlook.cannotTell(question, answers.failure("clients"));
    } else if (m_stem.first(std::max<qsizetype>(m_stem.chopped(1).lastIndexOf(':'), 0)).contains(' ')) {
        outlook.blindSpots
            << tr("Cannot tell %1: a connection cannot be named after a prefix with a space.").arg(question);
    } else {
        outlook.obstacles << tr("No worker seen: no connection has this queue's name.");
    }
}

Task<QList<Sighting>> BullSource::describe(QList<Sighting> sightings, Depth depth)
{
    Questions questions;
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        askAboutJob(questions, sightings[index], index, depth);
    }
    const Answers answers = co_await reader().read(questions);
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        fillRow(sightings[index], answers, index);
    }
    if (depth == Depth::Whole) {
        Sighting& sighting = sightings.first();
        fillBullJob(sighting, answers);
        sighting.job.canRunNow = sighting.job.lane == 0 && sighting.record == Presence::Present;
        if (answers.failure("lock") && !sighting.recordFailure) {
            sighting.notes << cannotTellText(tr("whether its lock is held"), *answers.failure("lock"));
        }
    }
    co_return sightings;
}

void BullSource::askAboutJob(Questions& questions, const Sighting& sighting, qsizetype index, Depth depth)
{
    const Job& job = sighting.job;
    const QByteArray record = key(job.id);
    // The lock comes first, so that the record shows if the job has finished meanwhile.
    if (job.state == JobState::Claimed) {
        questions.ask("lock", Command("PTTL", record + ":lock"), index);
    } else if (job.lane && laneAt(*job.lane).isReady) {
        questions.ask("had children", Command("EXISTS", record + ":processed"), index);
    }
    questions.ask("record", readBullFields(record), index);
    if (depth == Depth::Whole) {
        questions.askField("payload", {record, "data"});
        questions.askField("error", {record, "failedReason"});
        questions.ask("limited", Command("SISMEMBER", key("limiter:limited"), job.id));
        questions.ask("children", Command("SCARD", record + ":dependencies"));
    }
}

void BullSource::fillRow(Sighting& sighting, const Answers& answers, qsizetype index)
{
    Job& job = sighting.job;
    const Reply& fields = answers.at("record", index);
    sighting.setRecord(!fields.at(Added).isNil() || !fields.at(Options).isNil(),
                       answers.failure("record", index));
    const RawJson options(fields.at(Options).bytes);
    job.name = fields.at(Name).bytes == "__default__" ? QByteArray() : fields.at(Name).bytes;
    job.owner = previewText(fields.at(Worker).bytes);
    if (sighting.record == Presence::Present) {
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
        const std::optional<qint64> left = answers.count("lock", index);
        sighting.hasLostLock = left == -2 && fields.at(Finished).isNil();
        if (left >= 0) {
            job.time = realNow() + static_cast<double>(*left);
        }
    }
    // When a job became ready is stored only if it has been ready from the start.
    const bool wasHeldBack = job.attempt > 0 || options.number("delay").value_or(0) > 0;
    if (answers.count("had children", index) == 0 && !wasHeldBack) {
        job.time = fields.at(Added).score();
    }
}

Task<RunNowPlan> BullSource::planFor(Sighting sighting, Answers answers)
{
    static const Script script("libraries/bull_promote", "libraries/library");
    if (const std::optional<Error> failure = answers.failure("paused")) {
        co_return fail(*failure);
    }
    const QByteArray id = sighting.job.id;
    const bool isPaused = answers.count("paused") == 1;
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
        cautions << placeCaution();
    }
    const QByteArray channel = key("waiting@scoreline");
    writes << Command("HSET", key(id), "delay", 0) << Command("ZREM", key("delayed"), id)
           << Command("PUBLISH", channel, id);
    const Command call(script,
                       {key("delayed"), key(id), target, key("priority"), key("meta-paused"), key("meta")},
                       {id, scoreText(*sighting.item.score), priority.bytes, isPaused ? "1" : "0", channel});
    co_return RunNowPlan{tr("The job %1 moves to the ready jobs, as with Bull's promote(). The event for "
                            "listeners is left out if this user may not publish.")
                             .arg(previewText(id)),
                         linesOf(writes), cautions, call};
}

} // namespace scoreline::queues
