#include "models/limiters/kinds/redisson_permits.h"

#include "models/limiters/kinds/algorithms.h"

#include <QtEndian>

namespace scoreline::limiters {
namespace {

constexpr qint64 permitsPerRead = 1000;
constexpr qsizetype weightBytes = 4;
constexpr qint64 maxIntervalMs = qint64{1000} * 86'400 * 365 * 100;

/// A member is an id and then the permits, as Lua's struct.pack() writes an unsigned int.
qint64 permitsIn(const QByteArray& member)
{
    return member.size() < weightBytes ? 1 : qFromLittleEndian<quint32>(member.last(weightBytes).constData());
}

/// The permits that the next acquisition will release, as far as `needed`.
Task<qint64> readExpiredPermits(Session& session, QByteArray key, double start, qint64 needed)
{
    qint64 released = 0;
    for (qint64 rank = 0; released < needed; rank += permitsPerRead) {
        const Reply page = co_await session.sizes.read(
            Command("ZRANGE", key, rank, rank + permitsPerRead - 1, "WITHSCORES"));
        const QList<Member> members = membersOf(page);
        for (const Member& member : members) {
            released += member.score <= start ? permitsIn(member.name) : 0;
        }
        if (members.size() < permitsPerRead || members.last().score > start) {
            break;
        }
    }
    co_return released;
}

} // namespace

QByteArray redissonValueKeyOf(const QByteArray& permitsKey)
{
    const QByteArray suffix = ":permits";
    return QByteArray(permitsKey).replace(permitsKey.lastIndexOf(suffix), suffix.size(), ":value");
}

Task<std::optional<LimiterAddress>> withRedissonRule(Session& session, LimiterAddress address)
{
    const QByteArray key = address.layout.format.keyOf(address.subject);
    const QByteArray name = key.first(key.lastIndexOf(":permits"));
    // A name gets braces only if it has none.
    QList<Command> reads{Command("HMGET", name, "rate", "interval")};
    if (name.startsWith('{') && name.endsWith('}')) {
        reads.prepend(Command("HMGET", name.sliced(1).chopped(1), "rate", "interval"));
    }
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    for (const Result<Reply>& reply : replies) {
        const qint64 rate = reply ? reply->at(0).bytes.toLongLong() : 0;
        const qint64 interval = reply ? reply->at(1).bytes.toLongLong() : 0;
        if (rate > 0 && interval > 0 && interval <= maxIntervalMs) {
            address.layout.limit = rate;
            address.layout.window = std::chrono::milliseconds(interval);
            co_return std::optional(address);
        }
    }
    const bool mayExist = !replies.first() && replies.first().error().isDenied();
    co_return mayExist ? std::optional(address) : std::nullopt;
}

Task<Quota> readRedissonPermits(Session& session, QByteArray key, KnownRule rule, qint64 maxRequests)
{
    const double now = co_await session.clock.now(ScoreCodec());
    const double start = now - rule.width().value_or(infiniteScore);
    const QList<Command> reads{
        Command("ZRANGE", key, -std::max<qint64>(maxRequests, 1), -1, "WITHSCORES"),
        Command("ZRANGE", key, exclusiveBound(start), "+inf", "BYSCORE", "LIMIT", 0, 1, "WITHSCORES"),
        Command("ZCOUNT", key, "-inf", start), Command("GETRANGE", redissonValueKeyOf(key), 0, 63),
        Command("PTTL", key)};
    const QList<Reply> replies = co_await session.sizes.readAll(reads);
    const auto runningNow = static_cast<double>(session.clock.runningMilliseconds());
    const qint64 stale = replies[2].integer;

    // Without the counter, Redisson starts again with all permits.
    const qint64 taken =
        replies[3].bytes.isEmpty() ? 0 : rule.limit.value_or(0) - replies[3].bytes.toLongLong();
    const qint64 released = co_await readExpiredPermits(session, key, start, stale > 0 ? taken : 0);
    QList<Member> requests = membersOf(replies[0]);
    QHash<QByteArray, qint64> weights;
    for (Member& request : requests) {
        const qint64 permits = permitsIn(request.name);
        request.name = request.name.toHex();
        weights.insert(request.name, permits);
    }
    // Permits that have no member are never released.
    const double blockingAt = replies[1].at(1).score().value_or(infiniteScore);
    Quota quota =
        listedLogQuota(requests, weights, std::max<qint64>(taken - released, 0), blockingAt, rule, now);
    if (!rule.limit || !rule.width()) {
        quota.used.reset();
        quota.nextAllowed.reset();
    }
    quota.key = key;
    quota.log->stale = stale;
    if (const qint64 ttl = replies[4].integer; ttl != -2) {
        quota.setExpiry(ttl >= 0 ? std::optional(runningNow + static_cast<double>(ttl)) : std::nullopt,
                        runningNow);
    }
    co_return quota;
}

} // namespace scoreline::limiters
