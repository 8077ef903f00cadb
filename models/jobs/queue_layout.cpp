#include "models/jobs/queue_layout.h"

#include "models/redis/key_slots.h"

#include <array>

namespace scoreline {
namespace {

constexpr std::array<const char*, 5> stateNames = {"scheduled", "claimed", "done", "dead", "missing"};
constexpr const char* metaPurpose = "queue-meta";

} // namespace

QString jobStateName(JobState state)
{
    return stateNames.at(static_cast<std::size_t>(state));
}

JobState jobStateNamed(const QByteArray& name)
{
    const auto* found = std::find(stateNames.begin(), stateNames.end() - 1, name);
    return static_cast<JobState>(found - stateNames.begin());
}

QueueKeys::QueueKeys(const QByteArray& queue)
    : scheduled(queue), leases(companionKey(queue, "leases")), done(companionKey(queue, "done")),
      dead(companionKey(queue, "dead")), jobs(companionKey(queue, "jobs")),
      meta(companionKey(queue, metaPurpose))
{
}

QByteArray QueueKeys::laneOf(JobState state) const
{
    return all().at(state == JobState::Missing ? 0 : static_cast<qsizetype>(state));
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

std::optional<QByteArray> queueOwning(const QByteArray& key)
{
    for (const char* purpose : {"leases", "done", "dead"}) {
        if (std::optional<QByteArray> owner =
                key.endsWith('}') ? ownerOfCompanion(key, purpose) : std::nullopt) {
            return owner;
        }
    }
    return ownerOfCompanion(key, metaPurpose);
}

} // namespace scoreline
