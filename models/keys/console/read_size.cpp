#include "models/keys/console/read_size.h"

#include "models/keys/console/range_query.h"

#include <QHash>

namespace scoreline::inline keys {
namespace {

using Names = QList<QByteArray>;

constexpr qint64 unbounded = std::numeric_limits<qint64>::max();

struct Extent {
    /// Their replies add up to the items that the command can read.
    QList<Command> counts;
    qint64 limit = unbounded;
    std::optional<std::pair<qint64, qint64>> ranks;
};

Extent byRank(const char* counter, const Names& words)
{
    const qint64 first = boundedNumber(words.value(2));
    const qint64 last = boundedNumber(words.value(3));
    return {{Command(counter, words[1])},
            (first < 0) == (last < 0) ? last - first + 1 : unbounded,
            std::pair(first, last)};
}

Extent ofSortedRange(const RangeQuery& query, const Names& words)
{
    if (query.by == RangeQuery::By::Rank) {
        return byRank("ZCARD", words);
    }
    // The server walks what the offset skips.
    return {{query.countBetween(query.minimum, query.maximum)},
            query.count ? query.offset + *query.count : unbounded};
}

Extent ofWholeKeys(const QByteArray& name, const Command& command)
{
    static const QHash<QByteArray, Names> counters{
        {"HLEN", {"HGETALL", "HKEYS", "HRANDFIELD", "HVALS"}},
        {"LLEN", {"SORT", "SORT_RO"}},
        {"SCARD", {"SDIFF", "SINTER", "SMEMBERS", "SORT", "SORT_RO", "SRANDMEMBER", "SUNION"}},
        {"XLEN", {"XRANGE", "XREVRANGE"}},
        {"ZCARD", {"SORT", "SORT_RO", "ZDIFF", "ZINTER", "ZRANDMEMBER", "ZUNION"}}};
    const Names& words = command.arguments();
    const Names keys = command.keys().value_or(words.mid(1, 1));
    Extent extent;
    for (auto counter = counters.begin(); counter != counters.end(); ++counter) {
        for (const QByteArray& key : counter->contains(name) ? keys : Names()) {
            extent.counts.append(Command(Names{counter.key(), key}));
        }
    }
    if (name.contains("RAND")) {
        extent.limit = std::abs(boundedNumber(words.value(2)));
    } else if (const qsizetype count = indexOfOption(words, "COUNT", 4); count >= 0 && name.startsWith('X')) {
        extent.limit = boundedNumber(words.value(count + 1));
    }
    return extent;
}

Extent extentOf(const Command& command)
{
    const QByteArray name = command.name();
    const Names& words = command.arguments();
    if (words.size() >= 4 && name == "LRANGE") {
        return byRank("LLEN", words);
    }
    const std::optional<RangeQuery> query = rangeQueryOf(command);
    return query && query->effect == RangeQuery::Effect::Returns ? ofSortedRange(*query, words)
                                                                 : ofWholeKeys(name, command);
}

} // namespace

Task<std::optional<qint64>> itemsReadBy(Session& session, Command command, qint64 harmless)
{
    const Extent extent = extentOf(command);
    if (extent.counts.isEmpty() || extent.limit <= harmless) {
        co_return std::optional(extent.counts.isEmpty() ? 0 : extent.limit);
    }
    const QList<Result<Reply>> counts = co_await session.client.callEach(extent.counts);
    qint64 items = 0;
    for (const Result<Reply>& count : counts) {
        if (!count && count.error().kind == ErrorKind::CommandDenied) {
            co_return std::optional<qint64>();
        }
        // Any other error is one that the command itself will get.
        items += count ? count->integer : 0;
    }
    if (extent.ranks) {
        const auto fromStart = [items](qint64 rank) { return rank < 0 ? items + rank : rank; };
        items = std::min(fromStart(extent.ranks->second), items - 1) -
                std::max<qint64>(fromStart(extent.ranks->first), 0) + 1;
    }
    co_return std::optional(std::min(items, extent.limit));
}

} // namespace scoreline::inline keys
