#pragma once

#include "models/keys/patterns/pattern.h"

namespace scoreline::inline keys {

/// How a limiter builds a key's name from a subject, and from a window's number if each window has its own
/// key.
struct KeyFormat {
    enum class Number {
        None,
        BeforeSubject, ///< head, number, middle, subject, tail
        AfterSubject,  ///< head, subject, middle, number, tail
    };

    [[nodiscard]] QByteArray keyOf(const QByteArray& subject, qint64 windowNumber = 0) const;
    /// Matches the keys of all subjects and windows.
    [[nodiscard]] QByteArray glob() const;

    bool operator==(const KeyFormat&) const = default;

    QByteArray head;
    QByteArray middle;
    QByteArray tail;
    Number number = Number::None;
};

/// How a limiter stores its subjects, unless that is a sorted set with one member for each request.
struct LimiterLayout {
    enum class Storage {
        Counter,     ///< A string. It resets when it expires, or when the window's number changes.
        CounterPair, ///< `KEY` and `KEY/-1`, whose TTLs give the window's end.
        List,        ///< The requests' times.
        Bucket,      ///< A hash of the tokens and the time of the last refill.
        ArrivalTime, ///< A string with GCRA's theoretical arrival time.
        Permits,     ///< Redisson's sorted set, with a counter and a hash beside it.
    };

    /// The type of its keys, as TYPE names it.
    [[nodiscard]] QByteArray type() const;
    [[nodiscard]] bool hasWindowNumber() const { return format.number != KeyFormat::Number::None; }

    bool operator==(const LimiterLayout&) const = default;

    Storage storage = Storage::Counter;
    Algorithm algorithm = Algorithm::FixedWindow;
    QString library;
    KeyFormat format;
    /// The parts of the rule that the keys themselves give.
    std::optional<qint64> limit;
    std::optional<Duration> window;
    /// What the number in a key's name grows by with each window: 1, or the window's length in s or ms.
    qint64 numberStep = 1;
    /// The name ends in a time, so the limiter may move on to another key before this one expires.
    bool mayResetSooner = false;
    QByteArray tokensField;
    QByteArray timeField;
    /// A bucket gets a whole window's tokens at once, and not one by one.
    bool refillsInSteps = false;
};

/// One subject of such a limiter.
struct LimiterAddress {
    bool operator==(const LimiterAddress&) const = default;

    LimiterLayout layout;
    QByteArray subject;
};

} // namespace scoreline::inline keys
