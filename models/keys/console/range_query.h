#pragma once

#include "models/server/redis/command.h"

namespace scoreline::inline keys {

/// The members of a sorted set that a command selects, and what it does with them.
struct RangeQuery {
    enum class By { Rank, Score, Lex };
    enum class Effect { Returns, Counts, Removes };

    /// ZCOUNT or ZLEXCOUNT. Not for ranks.
    [[nodiscard]] Command countBetween(const QByteArray& from, const QByteArray& to) const;

    QByteArray key;
    By by = By::Rank;
    Effect effect = Effect::Returns;
    /// As they were typed. Ranks count from the highest score if the order is reversed.
    QByteArray minimum;
    QByteArray maximum;
    bool isReversed = false;
    /// From LIMIT.
    qint64 offset = 0;
    std::optional<qint64> count;
};

/// For ZRANGE and its older forms, ZCOUNT, ZLEXCOUNT, ZREMRANGEBY…, ZPOPMIN and ZPOPMAX.
std::optional<RangeQuery> rangeQueryOf(const Command& command);

/// A command's argument, clamped so that it is safe to add and negate. 0 if it is no number.
qint64 boundedNumber(const QByteArray& word);
/// The index of an option's name, in any letter case, or -1.
qsizetype indexOfOption(const QList<QByteArray>& words, const char* option, qsizetype from);

} // namespace scoreline::inline keys
