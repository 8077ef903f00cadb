#pragma once

#include "models/base/values/time.h"

#include <QByteArray>

#include <optional>

// Many limiters start a new key for each window, and put ⌊now / window⌋ or the window's start in its name.
// Times are Unix milliseconds.

namespace scoreline::limiters {

struct WindowNumbering {
    Duration window{};
    /// As in LimiterLayout::numberStep.
    qint64 step = 1;
};

/// For a number that is known to be a window's. Of the lengths that it may stand for, this is the roundest.
std::optional<WindowNumbering> numberingOfKnownNumber(qint64 number, double now);

/// For a number that may just as well be an id. It must be about the present number of the declared window
/// or of a usual one, and the key must live as long as such a window needs it.
std::optional<WindowNumbering> numberingOfPossibleNumber(qint64 number, std::optional<Duration> declared,
                                                         std::optional<double> expiresAt, double now);

/// True if the name ends in a time of the last month, as seconds, milliseconds or a date's digits.
bool endsInRecentTime(const QByteArray& key, double now);

} // namespace scoreline::limiters
