#include "models/queues/libraries/bull.h"

namespace scoreline::queues {
namespace {

/// BullMQ keeps about 10,000 by default.
constexpr qint64 maxEventsForRuns = 12'000;
constexpr qint64 maxBytesForRuns = qint64{8} * 1024 * 1024;
/// An event is logged a moment after the time that the job's record has.
constexpr double eventSlack = 1000;

struct QueueEvent {
    double at = 0;
    Reply fields;
};

void addEventTo(JobRuns& runs, const QueueEvent& event)
{
    using Outcome = JobAttempt::Outcome;
    const QByteArray& name = event.fields.field("event").bytes;
    const bool isEnd = name == "completed" || name == "failed";
    const bool isReady = name == "waiting" || name == "delayed";
    QList<JobAttempt>& attempts = runs.attempts;
    if (!attempts.isEmpty() && attempts.last().outcome == Outcome::Running &&
        (isEnd || isReady || name == "waiting-children")) {
        attempts.last().endedAt = event.at;
        attempts.last().outcome =
            name == "completed" || name == "waiting-children" ? Outcome::Completed : Outcome::Failed;
    }
    const bool isWaiting = !attempts.isEmpty() && attempts.last().outcome == Outcome::Waiting;
    if (name == "added") {
        runs = {.name = event.fields.field("name").bytes, .addedAt = event.at};
    } else if (isReady) {
        // A delayed job is ready at its time, even if no worker moves it then.
        JobAttempt& next = isWaiting ? attempts.last() : attempts.emplaceBack();
        next.readyAt =
            event.fields.field("delay").score().value_or(std::min(next.readyAt.value_or(event.at), event.at));
        runs.finishedAt.reset();
    } else if (name == "active") {
        JobAttempt& next = isWaiting ? attempts.last() : attempts.emplaceBack();
        next.startedAt = event.at;
        next.outcome = Outcome::Running;
    } else if (isEnd) {
        runs.finishedAt = event.at;
    }
}

} // namespace

Task<QHash<QByteArray, JobRuns>> readRunsFromEvents(QueueReader& reader, DescribedQueue queue,
                                                    std::optional<Job> only)
{
    QByteArray from = "-";
    QByteArray to = "+";
    if (only && !only->events.isEmpty()) {
        from = QByteArray::number(std::max(only->events.first().at - eventSlack, 0.0), 'f', 0);
        to = only->state == JobState::Done || only->state == JobState::Dead
                 ? QByteArray::number(only->events.last().at + eventSlack, 'f', 0)
                 : to;
    }
    QList<QueueEvent> events;
    AdaptiveCount count(64, 2000);
    for (qint64 read = 0, bytes = 0; read < maxEventsForRuns && bytes < maxBytesForRuns;) {
        const qint64 wanted = count.count();
        const Command page("XREVRANGE", queue.keyEndingIn("events"), to, from, "COUNT", wanted);
        const Reply entries = co_await reader.session().permissions.read(page);
        for (const Reply& entry : entries.items) {
            const QByteArray& id = entry.at(0).bytes;
            if (!only || entry.at(1).field("jobId").bytes == only->id) {
                events.append({id.left(id.indexOf('-')).toDouble(), entry.at(1)});
            }
            to = '(' + id;
        }
        read = entries.size() < wanted ? maxEventsForRuns : read + entries.size();
        bytes += entries.byteCount();
        count.adaptTo(entries.byteCount() / std::max<qint64>(entries.size(), 1));
    }
    QHash<QByteArray, JobRuns> runs;
    std::ranges::reverse(events);
    for (const auto& event : std::as_const(events)) {
        if (const Reply& id = event.fields.field("jobId"); !id.isNil()) {
            addEventTo(runs[id.bytes], event);
        }
    }
    co_return runs;
}

Task<QHash<QByteArray, JobRuns>> BullMqCode::readLoggedRuns(QueueReader& reader, DescribedQueue queue) const
{
    return readRunsFromEvents(reader, queue, std::nullopt);
}

} // namespace scoreline::queues
