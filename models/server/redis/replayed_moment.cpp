#include "models/server/redis/replayed_moment.h"

#include "models/base/values/bytes.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

/// Half of it, in ms, is how long a reply may take before its deadline is misread.
constexpr qint64 expiryFactor = 65'536;
/// From 1973 to the year 4000, so that the product lies in the future and fits 63 bits.
constexpr qint64 earliestDeadline = 100'000'000'000;
constexpr qint64 latestDeadline = 64'000'000'000'000;

} // namespace

qint64 ReplayedMoment::storedExpiry(qint64 deadline)
{
    return std::clamp(deadline, earliestDeadline, latestDeadline) * expiryFactor;
}

qint64 ReplayedMoment::deadlineOf(qint64 storedTtl)
{
    return (storedTtl + unixMilliseconds(localNow()) + expiryFactor / 2) / expiryFactor;
}

qint64 ReplayedMoment::storedTtlAfter(qint64 deadline)
{
    return storedExpiry(deadline) + expiryFactor / 2 - unixMilliseconds(localNow());
}

void ReplayedMoment::setNow(Instant now)
{
    m_now = now;
    emit moved();
}

void ReplayedMoment::close()
{
    m_isKnown = [](const QByteArray&) { return false; };
}

Result<Done> ReplayedMoment::check(const Command& command) const
{
    static const QList<QByteArray> keyless{"DBSIZE", "HELLO", "KEYS", "PING", "SCAN", "TIME"};
    const QByteArray name = command.name();
    const QList<QByteArray> keys = command.keys().value_or(QList<QByteArray>());
    // These would describe the private server, and not the recorded one.
    if (keys.isEmpty() ? !keyless.contains(name) : name.startsWith("MEMORY") || name.startsWith("OBJECT")) {
        return fail(ErrorKind::OutOfScope,
                    tr("%1 describes a live server, and this is a recording.").arg(previewText(name)));
    }
    for (const QByteArray& key : keys) {
        if (!m_isKnown(key)) {
            return fail(ErrorKind::OutOfScope,
                        tr("The recording does not know what %1 held at this moment.").arg(previewText(key)),
                        tr("Its trace has the commands, and says why."));
        }
    }
    return Done{};
}

void ReplayedMoment::adjust(const Command& command, Reply& reply) const
{
    const QByteArray name = command.name();
    if (name == "TIME" && reply.size() == 2) {
        const auto seconds = std::chrono::floor<std::chrono::seconds>(m_now);
        reply.items[0].bytes = QByteArray::number(seconds.time_since_epoch().count());
        reply.items[1].bytes = QByteArray::number((m_now - seconds).count());
    }
    if (reply.type != Reply::Type::Integer || reply.integer < 0) {
        return;
    }
    const qint64 unit = name.startsWith('P') ? 1 : 1000;
    if (name == "PTTL" || name == "TTL") {
        const qint64 left = deadlineOf(reply.integer * unit) - unixMilliseconds(m_now);
        reply.integer = (std::max<qint64>(left, 0) + unit / 2) / unit;
    } else if (name == "PEXPIRETIME" || name == "EXPIRETIME") {
        reply.integer /= expiryFactor;
    }
}

} // namespace scoreline::inline server
