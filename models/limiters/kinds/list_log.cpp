#include "models/limiters/kinds/list_log.h"

#include "models/limiters/kinds/algorithms.h"
#include "models/limiters/kinds/counter_reading.h"

namespace scoreline::limiters {
namespace {

/// Most logs are no longer than this, and then need no search.
constexpr qint64 minEntriesRead = 64;
constexpr qint64 probesPerRound = 32;

/// A list of times, by rank from the newest.
struct TimeList {
    [[nodiscard]] Command readOf(qint64 firstRank, qint64 lastRank) const
    {
        return isNewestFirst ? Command("LRANGE", key, firstRank, lastRank)
                             : Command("LRANGE", key, -1 - lastRank, -1 - firstRank);
    }

    /// Newest first.
    [[nodiscard]] Result<QList<double>> timesIn(const Reply& entries) const
    {
        QList<double> times;
        for (const Reply& entry : entries.items) {
            const std::optional<double> time = millisecondsOf(entry.score());
            if (!time) {
                return unexpectedContent(key, Algorithm::SlidingLog);
            }
            isNewestFirst ? times.append(*time) : times.prepend(*time);
        }
        return times;
    }

    /// An entry that has been trimmed meanwhile counts as very old.
    [[nodiscard]] Task<QList<double>> timesAt(QList<qint64> ranks) const
    {
        const QList<Command> reads = mapped(ranks, [this](qint64 rank) { return readOf(rank, rank); });
        const QList<Reply> replies = co_await session.sizes.readAll(reads);
        co_return mapped(
            replies, [](const Reply& entries) { return millisecondsOf(entries.at(0).score()).value_or(0); });
    }

    /// The number of entries from `start` on, which is known to be from `low` to `high`.
    [[nodiscard]] Task<qint64> countSince(double start, qint64 low, qint64 high) const
    {
        while (low < high) {
            QList<qint64> ranks;
            for (qint64 rank = low; rank < high; rank += (high - low + probesPerRound - 1) / probesPerRound) {
                ranks.append(rank);
            }
            const QList<double> times = co_await timesAt(ranks);
            const qsizetype recent =
                std::ranges::find_if(times, [start](double time) { return time < start; }) - times.begin();
            low = recent > 0 ? ranks[recent - 1] + 1 : low;
            high = ranks.value(recent, high);
        }
        co_return low;
    }

    Session& session;
    QByteArray key;
    bool isNewestFirst = true;
};

} // namespace

Task<Quota> readListLog(Session& session, QByteArray key, KnownRule rule, qint64 maxRequests)
{
    TimeList list{session, key};
    const qint64 wanted = std::max(maxRequests, minEntriesRead);
    const QList<Command> reads{list.readOf(0, wanted - 1), Command("LRANGE", key, -1, -1),
                               Command("LLEN", key), Command("PTTL", key)};
    const QList<Reply> replies = co_await session.sizes.readAll(reads);
    const auto runningNow = static_cast<double>(session.clock.runningMilliseconds());
    const double now = co_await session.clock.now(ScoreCodec());
    const qint64 length = replies[2].integer;
    list.isNewestFirst = replies[0].at(0).score() >= replies[1].at(0).score();
    Reply entries = replies[0];
    if (!list.isNewestFirst && length > wanted) {
        entries = co_await session.sizes.read(list.readOf(0, wanted - 1));
    }
    const QList<double> times = co_await list.timesIn(entries);

    const double start = now - rule.width().value_or(infiniteScore);
    qint64 used = std::ranges::count_if(times, [start](double time) { return time >= start; });
    if (!rule.width()) {
        used = length;
    } else if (used == times.size()) {
        used = co_await list.countSince(start, used, length);
    }
    const qint64 blockingRank = rule.limit.value_or(1) - 1;
    double blockingAt = times.value(blockingRank);
    if (blockingRank >= times.size() && used > blockingRank) {
        const QList<qint64> rank{blockingRank};
        blockingAt = (co_await list.timesAt(rank)).first();
    }

    QList<Member> requests = mapped(times, [](double time) { return Member{{}, time}; });
    std::ranges::sort(requests, {}, &Member::score);
    Quota quota = listedLogQuota(requests, {}, used, blockingAt, rule, now);
    quota.key = key;
    quota.log->stale = length - used;
    if (const qint64 ttl = replies[3].integer; length > 0 && ttl != -2) {
        const double expiresAt = ttl >= 0 ? runningNow + static_cast<double>(ttl) : infiniteScore;
        quota.setExpiry(ttl >= 0 ? std::optional(expiresAt) : std::nullopt, runningNow);
        clearAtExpiry(quota, expiresAt);
    }
    co_return quota;
}

} // namespace scoreline::limiters
