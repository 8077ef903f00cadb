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
constexpr double limitedByHand = 9'007'199'254'740'991;

/// Before version 6 a paused queue's jobs wait in `paused`, which replaces `wait` when it resumes. Version 6
/// merges the two, so `paused` is the safe place whenever the version is in doubt.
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
    all[readyLane].shelves.append({Shelf::Kind::SortedSet, stem + "prioritized"});
    all.insert(readyLane + 1, LibraryLane::blocked(stem + "waiting-children"));
    return all;
}

QString BullMqSource::libraryTitle() const
{
    return m_isBull ? BullSource::libraryTitle() : tr("BullMQ queue %1").arg(queueName());
}

void BullMqSource::askAboutQueue(Questions& questions) const
{
    BullSource::askAboutQueue(questions);
    questions.ask("meta", Command("HMGET", key("meta"), "paused", "concurrency", "max", "version"));
    questions.ask("started", Command("GET", key("limiter")));
    questions.ask("window", Command("PTTL", key("limiter")));
}

void BullMqSource::learnWhoseItIs(const Answers& answers)
{
    m_isBull = m_isBull || answers.count("paused") == 1;
}

Task<Outlook> BullMqSource::survey(Answers answers, Concern concern)
{
    learnWhoseItIs(answers);
    Outlook outlook = co_await BullSource::survey(answers, concern);
    if (m_isBull) {
        co_return outlook;
    }
    // Whether Bull's own flag can be read does not matter here.
    if (answers.failure("paused")) {
        outlook.blindSpots.removeFirst();
    }
    if (!answers.at("meta").at(Paused).isNil()) {
        outlook.obstacles.prepend(tr("The queue is paused."));
    }
    outlook.cannotTell(tr("whether the queue is paused"), answers.failure("meta"));
    surveyLimits(outlook, answers);
    co_return outlook;
}

void BullMqSource::surveyLimits(Outlook& outlook, const Answers& answers) const
{
    const Reply& meta = answers.at("meta");
    const std::optional<double> concurrency = meta.at(Concurrency).score();
    const qint64 active = sizeOf(Shelf{.key = key("active")}, answers);
    if (concurrency && active >= wholeNumber(concurrency)) {
        outlook.obstacles
            << tr("The queue is at its concurrency limit of %1.").arg(countText(wholeNumber(concurrency)));
    }
    outlook.cannotTell(tr("whether the queue is rate limited"), answers.failure("started"));
    const std::optional<double> started = answers.at("started").score();
    const qint64 left = answers.count("window").value_or(0);
    if (!started || left <= 0) {
        return;
    }
    const QString leftText = codec().lengthText(static_cast<double>(left));
    const std::optional<double> limit = meta.at(RateLimit).score();
    if (*started >= limit.value_or(limitedByHand)) {
        outlook.obstacles << tr("The queue is rate limited for another %1.").arg(leftText);
    } else if (!limit) {
        outlook.signs
            << tr("It may be rate limited: a limiter has counted %1 in a window that ends in %2, and "
                  "only the workers know its limit.")
                   .arg(countText(wholeNumber(started), tr("%1 job"), tr("%1 jobs")), leftText);
    }
}

Task<RunNowPlan> BullMqSource::planFor(Sighting sighting, Answers answers)
{
    static const Script script("libraries/bullmq_promote", "libraries/library");
    learnWhoseItIs(answers);
    if (m_isBull) {
        co_return co_await BullSource::planFor(sighting, answers);
    }
    if (const std::optional<Error> failure = answers.failure("meta")) {
        co_return fail(*failure);
    }
    const QByteArray id = sighting.job.id;
    const Reply& meta = answers.at("meta");
    const bool isPaused = !meta.at(Paused).isNil();
    const bool usesPausedList =
        !pausesInPlace(meta.at(Version).bytes) || sizeOf(Shelf{.key = key("paused")}, answers) > 0;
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
        cautions << placeCaution();
    }
    if (!isPaused) {
        writes << Command("ZADD", key("marker"), 0, 0);
    }
    writes << Command("XADD", key("events"), "*", "event", "waiting", "jobId", id, "prev", "delayed")
           << Command("HSET", key(id), "delay", 0) << Command("ZREM", key("delayed"), id);
    const Command call(script,
                       {key("delayed"), key(id), target, key("prioritized"), key("pc"), key("marker"),
                        key("events"), key("meta"), key("meta-paused")},
                       {id, scoreText(*sighting.item.score), stored[0].bytes, isPaused ? "1" : "0"});
    co_return RunNowPlan{
        tr("The job %1 moves to the ready jobs, as with BullMQ's promote().").arg(previewText(id)),
        linesOf(writes), cautions, call};
}

} // namespace scoreline::queues
