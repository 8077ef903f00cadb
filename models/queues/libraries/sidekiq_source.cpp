#include "models/queues/libraries/sidekiq_source.h"

#include "models/base/values/bytes.h"
#include "models/queues/libraries/raw_json.h"

namespace scoreline::queues {
namespace {

enum SidekiqLane { Schedule, Retry, Queues, Busy, Dead };

/// Sidekiq 8 writes a job's times in milliseconds, and earlier versions in seconds.
constexpr double leastMilliseconds = 1e11;

QList<LibraryLane> sidekiqLanes(const QByteArray& prefix)
{
    return {
        LibraryLane::timed(JobState::Scheduled, Meaning::Due, prefix + "schedule", Unit::Seconds).searched(),
        LibraryLane::timed(JobState::Scheduled, Meaning::Due, prefix + "retry", Unit::Seconds)
            .titled(tr("Retry"))
            .searched(),
        LibraryLane::ready({}).searched(), LibraryLane::listed(JobState::Claimed, {}).searched(),
        LibraryLane::timed(JobState::Dead, Meaning::Finished, prefix + "dead", Unit::Seconds).searched()};
}

/// A busy thread's entry has the job inside it.
RawJson jobIn(const QByteArray& member)
{
    const RawJson outer(member);
    return outer.raw("jid").isEmpty() && outer.number("run_at") ? RawJson(outer.text("payload")) : outer;
}

std::optional<double> timeAt(const RawJson& json, const QByteArray& name)
{
    const std::optional<double> time = json.number(name);
    return time && *time < leastMilliseconds ? std::optional(*time * 1000) : time;
}

void fillRow(Sighting& sighting, const RawJson& json)
{
    Job& job = sighting.job;
    job.name = json.text(json.raw("wrapped").isEmpty() ? "class" : "wrapped");
    const std::optional<double> retries = json.number("retry_count");
    job.attempt = (retries ? wholeNumber(retries) + 1 : 0) + (job.lane == Busy ? 1 : 0);
    // `true` stands for a number that only the process knows.
    if (json.number("retry") || json.raw("retry") == "false") {
        job.maxAttempts = wholeNumber(json.number("retry")) + 1;
    }
    if (job.lane == Queues) {
        job.time = timeAt(json, "enqueued_at");
    }
}

void fillWhole(Sighting& sighting, const RawJson& json)
{
    Job& job = sighting.job;
    if (!job.lane) {
        sighting.notes << tr(
            "Sidekiq keeps nothing of a job that has succeeded, and lists a running one only at "
            "its process's next heartbeat.");
        return;
    }
    if (!json.isObject()) {
        sighting.setPayload(sighting.item.member);
        sighting.notes << tr("It is not a JSON object, so Sidekiq cannot run it.");
        return;
    }
    sighting.setPayload(json.raw("args"));
    if (!json.text("error_class").isEmpty()) {
        job.lastError = (json.text("error_class") + ": " + json.text("error_message")).left(mostShownBytes);
    }
    sighting.tell(timeAt(json, "created_at"), tr("added"));
    sighting.tell(timeAt(json, "enqueued_at"),
                  tr("put in the queue %1").arg(previewText(json.text("queue"))));
    sighting.tell(timeAt(json, "failed_at"), tr("failed for the first time"), true);
    sighting.tell(timeAt(json, "retried_at"), tr("failed again"), true);
    sighting.tell(job.claimedAt, tr("claimed by %1").arg(job.owner));
    if (job.lane == Dead) {
        sighting.tell(job.time, tr("failed for good"), true);
    }
    job.canRunNow = sighting.item.score && !json.text("queue").isEmpty();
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

Shelf SidekiqSource::shelfOf(const QByteArray& queue) const
{
    return {Shelf::Kind::ListTakenFromRight, m_prefix + "queue:" + queue};
}

QByteArray SidekiqSource::idIn(const QByteArray& member) const
{
    const QByteArray id = jobIn(member).text("jid");
    return id.isEmpty() ? member : id;
}

Task<Done> SidekiqSource::findShelves()
{
    m_running = co_await readSidekiqProcesses(reader(), m_prefix);
    LibraryLane& ready = laneAt(Queues);
    ready.shelves.clear();
    ready.failure = m_running.queues ? std::nullopt : std::optional(m_running.queues.error());
    for (const QByteArray& queue : m_running.queues.value_or(QList<QByteArray>())) {
        ready.shelves.append(shelfOf(queue));
    }
    LibraryLane& busy = laneAt(Busy);
    busy.shelves.clear();
    busy.failure = m_running.processes ? std::nullopt : std::optional(m_running.processes.error());
    for (const SidekiqProcesses::Process& process :
         m_running.processes.value_or(QList<SidekiqProcesses::Process>())) {
        // Later versions renamed this hash.
        for (const char* ending : {":workers", ":work"}) {
            busy.shelves.append({Shelf::Kind::HashValues, m_prefix + process.identity + ending});
        }
    }
    co_return Done{};
}

void SidekiqSource::askAboutQueue(Questions& questions) const
{
    questions.ask("processed", Command("GET", m_prefix + "stat:processed"));
    questions.ask("failed", Command("GET", m_prefix + "stat:failed"));
}

Task<Outlook> SidekiqSource::survey(Answers answers, Concern concern)
{
    QList<QByteArray> queues;
    if (concern.job) {
        queues << jobIn(concern.job->item.member).text("queue");
        queues.removeAll(QByteArray());
    } else {
        queues = m_running.queues.value_or(queues);
        queues.removeIf([&](const QByteArray& queue) { return sizeOf(shelfOf(queue), answers) == 0; });
    }
    Outlook outlook;
    m_running.survey(outlook, queues, realNow());
    const bool isLate = concern.job && concern.hasTimedJobs && concern.job->job.time <= shownNow();
    if (isLate && outlook.obstacles.isEmpty()) {
        outlook.signs << tr("Sidekiq looks for due jobs only every few seconds.");
    }
    co_return outlook;
}

Task<QList<Sighting>> SidekiqSource::describe(QList<Sighting> sightings, Depth depth)
{
    for (Sighting& sighting : sightings) {
        const RawJson json = jobIn(sighting.item.member);
        fillRow(sighting, json);
        if (sighting.job.lane == Busy) {
            const QByteArray& hash = sighting.item.key;
            sighting.job.owner = previewText(hash.first(hash.lastIndexOf(':')).mid(m_prefix.size()));
            sighting.job.claimedAt = timeAt(RawJson(sighting.item.member), "run_at");
        }
        if (depth == Depth::Whole) {
            fillWhole(sighting, json);
        }
    }
    co_return sightings;
}

Task<RunNowPlan> SidekiqSource::planFor(Sighting sighting, Answers /*answers*/)
{
    static const Script script("libraries/sidekiq_enqueue", "libraries/library");
    const ShelfItem& item = sighting.item;
    const RawJson json(item.member);
    const QByteArray queue = json.text("queue");
    // Sidekiq 8 takes a number with a fraction as seconds, too.
    const QByteArray time = json.number("created_at") >= leastMilliseconds
                                ? QByteArray::number(realNow(), 'f', 0)
                                : QByteArray::number(realNow() / 1000, 'f', 3);
    QByteArray enqueued = json.with("enqueued_at", time);
    // As Sidekiq's own retry does, so that a run by hand does not use up one of the job's attempts.
    const bool isRetry = sighting.job.lane != Schedule;
    if (const std::optional<double> retries = json.number("retry_count"); retries && isRetry) {
        enqueued = RawJson(enqueued).with("retry_count", QByteArray::number(wholeNumber(retries) - 1));
    }
    const QList<Command> writes{Command("SADD", m_prefix + "queues", queue),
                                Command("LPUSH", shelfOf(queue).key, enqueued),
                                Command("ZREM", item.key, item.member)};
    QStringList cautions;
    if (sighting.job.lane == Dead) {
        cautions << tr("It has failed for good before, and gets only this one more attempt.");
    }
    const Command call(script, {item.key, m_prefix + "queues", shelfOf(queue).key},
                       {item.member, scoreText(*item.score), queue, enqueued});
    co_return RunNowPlan{tr("The job %1 moves to the queue %2, as with Sidekiq's “%3”. The "
                            "application's client middleware does not run.")
                             .arg(previewText(sighting.job.id), previewText(queue),
                                  isRetry ? tr("Retry Now") : tr("Add to queue")),
                         linesOf(writes), cautions, call};
}

Task<std::optional<qint64>> SidekiqSource::readFinished(Answers answers)
{
    const std::optional<qint64> died = co_await LibrarySource::readFinished(answers);
    if (!died || answers.failure("processed") || answers.failure("failed")) {
        co_return std::optional<qint64>();
    }
    const qint64 succeeded =
        wholeNumber(answers.at("processed").score()) - wholeNumber(answers.at("failed").score());
    co_return std::optional(succeeded + *died);
}

} // namespace scoreline::queues
