#include "models/keys/console/range_query.h"

namespace scoreline::inline keys {

Command RangeQuery::countBetween(const QByteArray& from, const QByteArray& to) const
{
    return Command(by == By::Lex ? "ZLEXCOUNT" : "ZCOUNT", key, from, to);
}

std::optional<RangeQuery> rangeQueryOf(const Command& command)
{
    using By = RangeQuery::By;
    using Effect = RangeQuery::Effect;
    const QByteArray name = command.name();
    const QList<QByteArray>& words = command.arguments();
    if ((name == "ZPOPMIN" || name == "ZPOPMAX") && words.size() >= 2) {
        return RangeQuery{.key = words[1],
                          .effect = Effect::Removes,
                          .minimum = "0",
                          .maximum = "-1",
                          .isReversed = name == "ZPOPMAX",
                          .count = std::max<qint64>(boundedNumber(words.value(2, "1")), 0)};
    }
    const bool reads = (name.startsWith("ZRANGE") || name.startsWith("ZREVRANGE")) && name != "ZRANGESTORE";
    const bool counts = name == "ZCOUNT" || name == "ZLEXCOUNT";
    if (words.size() < 4 || !(reads || counts || name.startsWith("ZREMRANGEBY"))) {
        return std::nullopt;
    }
    const auto has = [&](const char* option) {
        return name.contains(option) || indexOfOption(words, option, 4) >= 0;
    };
    RangeQuery query{.key = words[1], .minimum = words[2], .maximum = words[3], .isReversed = has("REV")};
    if (has("BYLEX") || name == "ZLEXCOUNT") {
        query.by = By::Lex;
    } else if (has("BYSCORE") || counts) {
        query.by = By::Score;
    }
    if (!reads) {
        query.effect = counts ? Effect::Counts : Effect::Removes;
    }
    if (query.by != By::Rank && query.isReversed) {
        std::swap(query.minimum, query.maximum);
    }
    const qsizetype limit = indexOfOption(words, "LIMIT", 4);
    if (limit >= 0 && limit + 2 < words.size() && query.by != By::Rank) {
        query.offset = boundedNumber(words[limit + 1]);
        const qint64 count = boundedNumber(words[limit + 2]);
        query.count = count >= 0 ? std::optional(count) : std::nullopt;
    }
    return query;
}

qint64 boundedNumber(const QByteArray& word)
{
    constexpr qint64 largest = qint64{1} << 48;
    return std::clamp(word.toLongLong(), -largest, largest);
}

qsizetype indexOfOption(const QList<QByteArray>& words, const char* option, qsizetype from)
{
    for (qsizetype place = from; place < words.size(); ++place) {
        if (words[place].compare(option, Qt::CaseInsensitive) == 0) {
            return place;
        }
    }
    return -1;
}

} // namespace scoreline::inline keys
