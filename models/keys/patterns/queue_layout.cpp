#include "models/keys/patterns/queue_layout.h"

#include "models/server/redis/key_slots.h"

namespace scoreline::inline keys {
namespace {

constexpr const char* metaPurpose = "queue-meta";

} // namespace

QueueKeys::QueueKeys(const QByteArray& queue)
    : scheduled(queue), leases(companionKey(queue, "leases")), done(companionKey(queue, "done")),
      dead(companionKey(queue, "dead")), jobs(companionKey(queue, "jobs")),
      meta(companionKey(queue, metaPurpose))
{
}

Command QueueKeys::readMeta() const
{
    return Command("ZRANGE", meta, 0, 63, "WITHSCORES");
}

std::optional<Unit> unitInQueueMeta(const Reply& meta)
{
    for (const Unit unit : allUnits()) {
        if (meta.field("units_per_second").score() == ScoreCodec(unit).unitsPerSecond()) {
            return unit;
        }
    }
    return std::nullopt;
}

std::optional<QByteArray> possibleOwnerQueue(const QByteArray& key)
{
    for (const char* purpose : {"leases", "done", "dead", metaPurpose}) {
        if (std::optional<QByteArray> owner = ownerOfCompanion(key, purpose)) {
            return owner;
        }
    }
    return std::nullopt;
}

std::optional<QByteArray> ownerQueue(const QByteArray& key)
{
    return key.endsWith('}') ? possibleOwnerQueue(key) : ownerOfCompanion(key, metaPurpose);
}

} // namespace scoreline::inline keys
