#pragma once

#include <QtGlobal>

#include <chrono>
#include <variant>

namespace scoreline::inline base {

using Duration = std::chrono::microseconds;
using Instant = std::chrono::sys_time<Duration>;

/// A bare number that the user typed, in whatever unit the key has.
struct RawScore {
    double value = 0;
    bool operator==(const RawScore&) const = default;
};

/// `now`, or `now-5m`.
struct FromNow {
    Duration offset{};
    bool operator==(const FromNow&) const = default;
};

/// A point on a key's axis, before the key's unit and clock are applied.
using Moment = std::variant<FromNow, Instant, RawScore>;
/// A length on a key's axis, before the key's unit is applied.
using Span = std::variant<Duration, RawScore>;

/// Rounded down, as Redis counts them.
inline qint64 unixMilliseconds(Instant time)
{
    return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

inline Instant localNow()
{
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

inline double secondsOf(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

} // namespace scoreline::inline base
