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
        // Earlier failures may have been retried or removed since, on purpose.
        if (event == "cleaned" || fields.field("prev").bytes == "failed") {
            break;
        }
        outcomes.logged.completed += event == "completed" ? 1 : 0;
        if (event == "failed" && ++outcomes.logged.failed <= loggedFailuresKept) {
            outcomes.loggedFailures.append({.job = {.id = fields.field("jobId").bytes,
                                                    .lastError = fields.field("failedReason").bytes}});
        }
    }
    return outcomes;
}

/// Most queues have no failure, so more than a few events are read only if these do not show successes alone.
bool mayLeadToFailures(const Reply& events)
{
    const QList<QByteArray> names =
        mapped(events.items, [](const Reply& entry) { return entry.at(1).field("event").bytes; });
    return names.contains("failed") ||
           ((names.contains("active") || names.contains("progress")) && !names.contains("completed"));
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
    const qint64 fitting = memory ? maxEventBytes * length / std::max<qint64>(*memory, 1) : length;
    if (fitting == 0) {
        co_return RecentOutcomes();
    }
    const QByteArray since = QByteArray::number(now - queue.codec.lengthOf(Duration(recentPeriod)), 'f', 0);
    const Command glance("XREVRANGE", stream, "+", since, "COUNT", std::min(eventsGlancedAt, fitting));
    const Reply newest = co_await reader.readOne(glance);
    const qint64 count = std::min(eventsRead, maxEventBytes * newest.size() / (newest.byteCount() + 1));
    if (newest.size() < eventsGlancedAt || count <= eventsGlancedAt || !mayLeadToFailures(newest)) {
        co_return outcomesIn(newest);
    }
    const Command read("XREVRANGE", stream, "+", since, "COUNT", count);
    const Reply events = co_await reader.readOne(read);
    co_return outcomesIn(events);
}

} // namespace scoreline::queues
