#include "models/queues/libraries/bull.h"

namespace scoreline::queues {
namespace {

constexpr qint64 eventsGlancedAt = 64;
constexpr qint64 eventsRead = 600;
/// An event holds its job's result or error.
constexpr qint64 maxEventBytes = qint64{128} * 1024;
constexpr qsizetype loggedFailuresKept = 20;

RecentOutcomes outcomesIn(const Reply& events)
{
    RecentOutcomes outcomes;
    for (const Reply& entry : events.items) {
        const Reply& fields = entry.at(1);
        const QByteArray event = fields.field("event").bytes;
        outcomes.logged.completed += event == "completed" ? 1 : 0;
        if (event == "failed" && ++outcomes.logged.failed <= loggedFailuresKept) {
            outcomes.loggedFailures.append({.job = {.id = fields.field("jobId").bytes,
                                                    .lastError = fields.field("failedReason").bytes}});
        }
    }
    return outcomes;
}

} // namespace

Task<RecentOutcomes> BullMqCode::readLoggedOutcomes(QueueReader& reader, DescribedQueue queue,
                                                    double now) const
{
    const QByteArray stream = queue.keyEndingIn("events");
    ReadBatch batch;
    batch.request("length", Command("XLEN", stream));
    batch.request("memory", Command("MEMORY", "USAGE", stream));
    const BatchReplies size = co_await reader.readUnmeasured(batch);
    if (const std::optional<Error> failure = size.failure("length"); failure && failure->isDenied()) {
        co_return fail(*failure);
    }
    const qint64 length = size.count("length").value_or(0);
    const std::optional<qint64> memory = size.count("memory");
    const qint64 fitting = memory ? maxEventBytes * length / std::max<qint64>(*memory, 1) : eventsGlancedAt;
    const QByteArray since = QByteArray::number(now - queue.codec.lengthOf(Duration(recentPeriod)), 'f', 0);
    RecentOutcomes outcomes;
    // Most queues have no failure, so more than a few events are read only after one has been seen.
    for (const qint64 wanted : {eventsGlancedAt, eventsRead}) {
        const qint64 count = std::min(wanted, fitting);
        if (count == 0) {
            break;
        }
        const Command read("XREVRANGE", stream, "+", since, "COUNT", count);
        const Reply events = co_await reader.readOne(read);
        outcomes = outcomesIn(events);
        if (outcomes.logged.failed == 0 || events.size() < wanted) {
            break;
        }
    }
    co_return outcomes;
}

} // namespace scoreline::queues
