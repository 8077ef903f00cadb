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

constexpr qint64 mostWorkers = 200;
constexpr qint64 mostNameBytes = 4096;
/// zlib packs at most about a thousand to one, so this bounds the unpacked text too.
constexpr qint64 mostPackedBytes = qint64{16} * 1024;

QList<LibraryLane> rqLanes(const QByteArray& prefix, const QByteArray& queue)
{
    const auto key = [&](const char* kind) { return prefix + "rq:" + kind + ':' + queue; };
    return {
        LibraryLane::timed(JobState::Scheduled, Meaning::Due, key("scheduled"), Unit::Seconds),
        LibraryLane::ready({{Shelf::Kind::ListTakenFromLeft, key("queue")}}),
        LibraryLane::blocked(key("deferred")),
        LibraryLane::timed(JobState::Claimed, Meaning::LeaseDeadline, key("wip"), Unit::Seconds).searched(),
        LibraryLane::timed(JobState::Done, Meaning::Purge, key("finished"), Unit::Seconds),
        LibraryLane::timed(JobState::Dead, Meaning::Purge, key("failed"), Unit::Seconds)};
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

/// The traceback, after its last line, which names the error.
QByteArray errorFrom(const QByteArray& packed)
{
    if (packed.isEmpty()) {
        return {};
    }
    if (packed.size() > mostPackedBytes) {
        return tr("an error that is too long to show").toUtf8();
    }
    // Qt wants a first guess at the length in front.
    const QByteArray text = packed.startsWith('x')
                                ? qUncompress(QByteArray("\0\0\x10\0", 4) + packed).trimmed()
                                : packed.trimmed();
    const qsizetype lastBreak = text.lastIndexOf('\n');
    return (lastBreak < 0 ? text : text.sliced(lastBreak + 1) + "\n\n" + text).left(mostShownBytes);
}

void fillRow(Sighting& sighting, const Answers& answers, qsizetype index)
{
    Job& job = sighting.job;
    const Reply& fields = answers.at("record", index);
    sighting.setRecord(!fields.at(Created).isNil(), answers.failure("record", index));
    const QByteArray& description = answers.at("description", index).bytes;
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

void fillRqJob(Sighting& sighting, const Answers& answers)
{
    Job& job = sighting.job;
    const Reply& fields = answers.at("record");
    // The arguments are a pickle, and loading one runs code.
    sighting.setPayload(answers, "description");
    const QByteArray result =
        QByteArray::fromBase64(answers.at("result").at(0).at(1).field("exc_string").bytes);
    if (job.lane != FinishedRegistry) {
        job.lastError = errorFrom(result.isEmpty() ? answers.at("error").bytes : result);
    }
    if (job.lastError.isEmpty() && answers.failure("result")) {
        sighting.notes << cannotTellText(tr("what its last error was"), *answers.failure("result"));
    }
    sighting.tell(timeAt(fields.at(Created)), tr("added"));
    sighting.tell(timeAt(fields.at(Enqueued)), tr("put in the queue"));
    sighting.tell(timeAt(fields.at(Begun)),
                  job.owner.isEmpty() ? tr("claimed") : tr("claimed by %1").arg(job.owner));
    sighting.tell(timeAt(fields.at(Ended)), job.lane == FinishedRegistry ? tr("done") : tr("failed"),
                  job.lane != FinishedRegistry);

    if (const qint64 left = wholeNumber(fields.at(RetriesLeft).score());
        left > 0 && job.lane != FinishedRegistry) {
        sighting.notes << countText(left, tr("It has %1 retry left."), tr("It has %1 retries left."));
    }
    const bool isLimited = !fields.at(RateLimitKey).bytes.isEmpty();
    if (isLimited) {
        sighting.notes
            << tr("It is under the rate limit %1.").arg(previewText(fields.at(RateLimitKey).bytes));
    }
    if (!job.lane && fields.at(Status).bytes == "canceled") {
        job.state = JobState::Cancelled;
    } else if (!job.lane && sighting.record == Presence::Present) {
        sighting.notes << tr("Its record has the status %1 and the queue %2.")
                              .arg(previewText(fields.at(Status).bytes), previewText(fields.at(Queue).bytes));
    }
    job.canRunNow = job.lane == ScheduledRegistry && sighting.record == Presence::Present && !isLimited;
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

bool RqSource::standsFor(const QByteArray& member, const QByteArray& id) const
{
    return jobOfExecution(member) == id;
}

void RqSource::askAboutQueue(Questions& questions) const
{
    questions.ask("suspended", Command("EXISTS", key("suspended")));
    questions.ask("scheduler", Command("EXISTS", key("scheduler-lock:" + m_queue)));
    questions.ask("workers", Command("SSCAN", key("workers:" + m_queue), 0, "COUNT", mostWorkers));
}

Task<Outlook> RqSource::survey(Answers answers, Concern concern)
{
    Outlook outlook = co_await surveyWorkers(answers);
    if (answers.count("suspended") == 1) {
        outlook.obstacles.prepend(tr("The queue is paused: all RQ workers are suspended."));
    }
    outlook.cannotTell(tr("whether the workers are suspended"), answers.failure("suspended"));
    if (concern.hasTimedJobs) {
        if (answers.count("scheduler") == 0) {
            outlook.obstacles << tr(
                "No scheduler is running, so nothing moves a scheduled job on when it falls "
                "due. Start a worker with --with-scheduler.");
        }
        outlook.cannotTell(tr("whether a scheduler is running"), answers.failure("scheduler"));
    }
    co_return outlook;
}

Task<Outlook> RqSource::surveyWorkers(Answers answers)
{
    const Reply& listed = answers.at("workers").at(1);
    const qsizetype count = std::min<qsizetype>(listed.size(), mostWorkers);
    Questions questions;
    for (qsizetype index = 0; index < count; ++index) {
        const QByteArray& name = listed.at(index).bytes;
        const QByteArray hash = name.startsWith(key("worker:")) ? name : m_prefix + name;
        questions.ask("worker", Command("HMGET", hash, "last_heartbeat", "death", "state"), index);
    }
    const Answers workers = co_await reader().read(questions);
    std::optional<Error> failure = answers.failure("workers");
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
    Outlook outlook;
    if (alive > 0) {
        outlook.signs
            << countText(alive, tr("%1 worker is registered."), tr("%1 workers are registered."))
            << tr("The last heartbeat was %1.").arg(relativeTime(std::min(latest, realNow()), realNow()));
        if (busy == alive) {
            outlook.signs << tr("Every worker is busy.");
        }
    } else if (failure) {
        outlook.cannotTell(tr("whether a worker is running"), failure);
    } else if (answers.at("workers").at(0).bytes != "0" || count < listed.size()) {
        outlook.blindSpots << tr("Cannot tell whether a worker is running: too many dead ones are listed.");
    } else {
        outlook.obstacles << tr("No worker seen: none is registered for this queue.");
    }
    co_return outlook;
}

Task<QList<Sighting>> RqSource::nameExecutions(QList<Sighting> sightings)
{
    // In RQ 1 a job's own id may have that form.
    Questions questions;
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        const Job& job = sightings[index].job;
        if (job.lane == StartedRegistry && jobOfExecution(job.id)) {
            questions.ask("is a job", Command("EXISTS", key("job:" + job.id)), index);
        }
    }
    const Answers answers = co_await reader().read(questions);
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        if (answers.count("is a job", index) == 0) {
            sightings[index].job.id = *jobOfExecution(sightings[index].job.id);
        }
    }
    co_return sightings;
}

Task<QList<Sighting>> RqSource::describe(QList<Sighting> sightings, Depth depth)
{
    sightings = co_await nameExecutions(sightings);
    const bool isWhole = depth == Depth::Whole;
    Questions questions;
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        const Job& job = sightings[index].job;
        const QByteArray record = key("job:" + job.id);
        questions.ask("record", readRqFields(record), index);
        questions.askField("description", {record, "description"}, index,
                           isWhole ? mostShownBytes : mostNameBytes);
        if (isWhole) {
            questions.askField("error", {record, "exc_info"});
        }
        if (isWhole && job.lane == FailedRegistry) {
            questions.ask("result", Command("XREVRANGE", key("results:" + job.id), "+", "-", "COUNT", 1));
        }
    }
    const Answers answers = co_await reader().read(questions);
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        fillRow(sightings[index], answers, index);
    }
    if (isWhole) {
        fillRqJob(sightings.first(), answers);
    }
    co_return sightings;
}

Task<RunNowPlan> RqSource::planFor(Sighting sighting, Answers /*answers*/)
{
    static const Script script("libraries/rq_enqueue", "libraries/library");
    const QByteArray id = sighting.job.id;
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
    writes << Command(push, list, id) << Command("ZREM", sighting.item.key, id);
    const Command call(
        script, {sighting.item.key, record, list, key("queues")},
        {id, scoreText(*sighting.item.score), m_queue, time, QByteArray::number(lifetime), push});
    co_return RunNowPlan{tr("The job %1 moves to the ready jobs, as when RQ's scheduler enqueues it. No "
                            "scheduler has to be running.")
                             .arg(previewText(id)),
                         linesOf(writes), QStringList(), call};
}

} // namespace scoreline::queues
