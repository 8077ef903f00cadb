#pragma once

#include "models/base/values/time.h"

#include <QDateTime>

#include <optional>

namespace scoreline::inline base {

/// A date and time as a person or a spreadsheet writes it, before its column has been consulted.
struct WrittenTime {
    /// The date under each order. They are the same where the spelling leaves no doubt.
    QDate dayFirst;
    QDate monthFirst;
    QTime time{0, 0};
    Duration fraction{};
    /// Ahead of UTC. Nothing for local time.
    std::optional<std::chrono::minutes> offset;
    /// As in 04.03.2027.
    bool isDotted = false;
    bool hasShortYear = false;
    bool hasTimeOfDay = false;
};

/// Nothing unless it is a real date under at least one order.
std::optional<WrittenTime> parseWrittenTime(const QByteArray& cell);

} // namespace scoreline::inline base
