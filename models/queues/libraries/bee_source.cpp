#include "models/queues/libraries/bee_source.h"

#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/queues/libraries/raw_json.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline::queues {
namespace {

enum BeeLane { Delayed, Waiting, Active, Succeeded, Failed };

/// A record holds its payload, so a row leaves a long one unread.
constexpr qint64 mostRowBytes = qint64{16} * 1024;
constexpr std::chrono::milliseconds longestPauseBetweenJobs{250};

QList<LibraryLane> beeLanes(const QByteArray& stem)
{
    return {LibraryLane::timed(JobState::Scheduled, Meaning::Due, stem + "delayed", Unit::Milliseconds),
            LibraryLane::ready({{Shelf::Kind::ListTakenFromRight, stem + "waiting"}}),
            LibraryLane::listed(JobState::Claimed, {{Shelf::Kind::ListTakenFromRight, stem + "active"}}),
            LibraryLane::listed(JobState::Done, {{Shelf::Kind::Set, stem + "succeeded"}}),
            LibraryLane::listed(JobState::Dead, {{Shelf::Kind::Set, stem + "failed"}})};
}

void fill(Sighting& sighting, const RawJson& record, bool isWhole)
{
    Job& job = sighting.job;
    const RawJson options(record.raw("options"));
    const QJsonArray errors = QJsonDocument::fromJson(options.raw("stacktraces")).array();
    job.attempt = errors.size() + (job.state == JobState::Claimed || job.state == JobState::Done ? 1 : 0);
    // `retries` counts down, and the last failure of a dead job does not lower it.
    job.maxAttempts =
        errors.size() + wholeNumber(options.number("retries")) + (job.state == JobState::Dead ? 0 : 1);
    if (job.lane == Waiting && errors.isEmpty() && !options.number("delay")) {
        job.time = options.number("timestamp");
    }
    if (isWhole) {
        sighting.setPayload(record.raw("data"));
        job.lastError = job.state == JobState::Done ? QByteArray() : errors.at(0).toString().toUtf8();
        sighting.tell(options.number("timestamp"), tr("added"));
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

void BeeSource::askAboutQueue(Questions& questions) const
{
    questions.ask("timers", Command("PUBSUB", "NUMSUB", m_stem + "earlierDelayed"));
    questions.ask("next", Command("LRANGE", m_stem + "waiting", -1, -1));
}

Task<Outlook> BeeSource::survey(Answers answers, Concern concern)
{
    Outlook outlook;
    if (concern.hasTimedJobs) {
        outlook.cannotTell(tr("whether a process activates delayed jobs"), answers.failure("timers"));
        if (!answers.failure("timers") && answers.at("timers").at(1).integer == 0) {
            outlook.obstacles << tr(
                "No process with activateDelayedJobs is connected, so nothing moves a delayed "
                "job on when it falls due.");
        }
    }
    const Result<qint64> waiting = sizeOf(Waiting, answers);
    const Result<qint64> active = sizeOf(Active, answers);
    if (answers.failure("next")) {
        outlook.cannotTell(tr("whether a worker is connected"), answers.failure("next"));
    } else if (!waiting || !active) {
        outlook.cannotTell(tr("whether a worker is connected"), waiting ? active.error() : waiting.error());
    } else if (*active == 0 && *waiting > 0) {
        const bool isStill = co_await standsStill(answers.at("next").at(0).bytes);
        if (isStill) {
            outlook.obstacles << tr("No worker seen: jobs are ready, and none is being taken.");
        }
    } else if (*active == 0) {
        outlook.signs << tr("Cannot tell whether a worker is connected: an idle one leaves no trace.");
    }
    co_return outlook;
}

Task<bool> BeeSource::standsStill(QByteArray nextJob)
{
    if (m_untaken == nextJob) {
        co_return true;
    }
    // Between two jobs a live worker has none either, so it takes a second look.
    co_await sleepFor(longestPauseBetweenJobs);
    const Reply next = co_await reader().readOne(Command("LRANGE", m_stem + "waiting", -1, -1));
    if (next.size() == 0 || next.at(0).bytes != nextJob) {
        co_return false;
    }
    m_untaken = nextJob;
    co_return true;
}

Task<QList<Sighting>> BeeSource::describe(QList<Sighting> sightings, Depth depth)
{
    const bool isWhole = depth == Depth::Whole;
    Questions questions;
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        questions.askField("record", {m_stem + "jobs", sightings[index].job.id}, index,
                           isWhole ? mostShownBytes : mostRowBytes);
    }
    const Answers answers = co_await reader().read(questions);
    for (qsizetype index = 0; index < sightings.size(); ++index) {
        Sighting& sighting = sightings[index];
        const Reply& stored = answers.at("record", index);
        sighting.setRecord(!stored.isNil() || answers.oversize("record", index),
                           answers.failure("record", index));
        if (const RawJson record(stored.bytes); record.isObject()) {
            fill(sighting, record, isWhole);
        } else if (isWhole) {
            sighting.setPayload(answers, "record");
        }
        sighting.job.canRunNow =
            isWhole && sighting.job.lane == Delayed && sighting.record == Presence::Present;
        if (sighting.job.lane == Active) {
            sighting.notes << tr(
                "bee-queue keeps no lock. If that worker has died, the job returns only when a "
                "process checks for stalled jobs.");
        }
    }
    co_return sightings;
}

Task<RunNowPlan> BeeSource::planFor(Sighting sighting, Answers /*answers*/)
{
    static const Script script("libraries/bee_raise", "libraries/library");
    const QByteArray id = sighting.job.id;
    const QList<Command> writes{Command("LPUSH", m_stem + "waiting", id),
                                Command("ZREM", m_stem + "delayed", id)};
    const Command call(script, {m_stem + "delayed", m_stem + "jobs", m_stem + "waiting"},
                       {id, scoreText(*sighting.item.score)});
    co_return RunNowPlan{
        tr("The job %1 moves to the ready jobs, as when bee-queue raises a due job. That wakes a "
           "waiting worker.")
            .arg(previewText(id)),
        linesOf(writes), QStringList(), call};
}

Task<std::optional<qint64>> BeeSource::readFinished(Answers answers)
{
    const Result<qint64> succeeded = sizeOf(Succeeded, answers);
    const Result<qint64> failed = sizeOf(Failed, answers);
    if (!succeeded || !failed) {
        co_return std::optional<qint64>();
    }
    // No time of finishing is stored, so the growth of the two sets has to do.
    const qint64 size = *succeeded + *failed;
    m_finishedGrowth += std::max<qint64>(size - m_finishedSize.value_or(size), 0);
    m_finishedSize = size;
    co_return std::optional(m_finishedGrowth);
}

} // namespace scoreline::queues
