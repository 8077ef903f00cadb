#include "models/limiters/kinds/window_numbers.h"

#include "models/base/values/score_codec.h"

#include <QDateTime>

#include <array>
#include <cmath>

namespace scoreline::limiters {
namespace {

/// For a writer's clock that differs from the server's, and for TTLs that are rounded to seconds.
constexpr double numberingSlackMs = 5000;
/// A sliding counter keeps a window's key through the next window, and a little longer.
constexpr double maxWindowsKept = 3;
/// A key that never expires may be months old. Its number is then trusted only if it is this large.
constexpr qint64 minNumberOfOldKey = 100'000;
constexpr double maxAgeShare = 0.01;
constexpr std::array<Duration, 15> usualWindows{1s,   2s,    5s,    10s,   15s, 30s, 1min, 2min,
                                                5min, 10min, 15min, 30min, 1h,  12h, 24h};

bool isRecentWindow(double start, double width, double now)
{
    return start <= now + numberingSlackMs && now - start < maxWindowsKept * width + numberingSlackMs;
}

bool fitsNumbering(qint64 number, WindowNumbering numbering, std::optional<double> expiresAt, double now)
{
    const double width = ScoreCodec().lengthOf(numbering.window);
    if (numbering.step < 1 || number % numbering.step != 0) {
        return false;
    }
    const qint64 index = number / numbering.step;
    const double start = static_cast<double>(index) * width;
    if (!expiresAt) {
        return isRecentWindow(start, width, now) ||
               (number >= minNumberOfOldKey && start <= now && now - start < maxAgeShare * now);
    }
    const bool outlivesWindow = *expiresAt >= start + width * 0.95 - numberingSlackMs;
    return isRecentWindow(start, width, now) && outlivesWindow;
}

} // namespace

std::optional<WindowNumbering> numberingOfKnownNumber(qint64 number, double now)
{
    if (number < 1) {
        return std::nullopt;
    }
    const auto count = static_cast<double>(number);
    for (const double grain : {86'400'000.0, 3'600'000.0, 60'000.0, 1000.0, 1.0}) {
        const double width = std::floor((now + numberingSlackMs) / count / grain) * grain;
        if (width > 0 && isRecentWindow(count * width, width, now)) {
            return WindowNumbering{std::chrono::milliseconds(std::llround(width))};
        }
    }
    return numberingOfPossibleNumber(number, std::nullopt, std::nullopt, now);
}

std::optional<WindowNumbering> numberingOfPossibleNumber(qint64 number, std::optional<Duration> declared,
                                                         std::optional<double> expiresAt, double now)
{
    if (declared) {
        const qint64 seconds = *declared % 1s == 0s ? *declared / 1s : 0;
        for (const qint64 step : {qint64{1}, seconds, static_cast<qint64>(*declared / 1ms)}) {
            if (fitsNumbering(number, {*declared, step}, expiresAt, now)) {
                return WindowNumbering{*declared, step};
            }
        }
    }
    for (const Duration window : usualWindows) {
        // A window's start in seconds looks like the number of a window of one second.
        const bool mayBeStart = window == 1s && (!expiresAt || *expiresAt > now + 2 * numberingSlackMs);
        if (!mayBeStart && fitsNumbering(number, {window}, expiresAt, now)) {
            return WindowNumbering{window};
        }
    }
    return std::nullopt;
}

bool endsInRecentTime(const QByteArray& key, double now)
{
    constexpr qsizetype minDigits = 8;
    constexpr double monthMs = 32 * 86'400'000.0;
    const QByteArrayView part = QByteArrayView(key).sliced(key.lastIndexOf(':') + 1);
    const auto number = static_cast<double>(part.size() >= minDigits ? part.toLongLong() : 0);
    if (number <= 0) {
        return false;
    }
    const QDate date(part.first(4).toInt(), part.sliced(4, 2).toInt(), part.sliced(6, 2).toInt());
    const double dated =
        date.isValid() ? static_cast<double>(date.startOfDay(Qt::UTC).toMSecsSinceEpoch()) : 0;
    return std::ranges::any_of(std::array{number, number * 1000, dated},
                               [now](double time) { return std::abs(now - time) < monthMs; });
}

} // namespace scoreline::limiters
