#pragma once

#include "models/base/error.h"
#include "models/base/values/time.h"

#include <QDateTime>

namespace scoreline::inline base {

/// A date and time as a person or a spreadsheet writes it, before the day/month order is decided.
struct WrittenTime {
    /// Fails for a local time that a clock change skips or repeats. `shown` names the text in the error.
    [[nodiscard]] Result<Instant> instantOn(QDate date, const QString& shown) const;

    /// The date in each order. The two are equal if the text is unambiguous.
    QDate dayFirst;
    QDate monthFirst;
    QTime time{0, 0};
    Duration fraction{};
    /// The offset from UTC, or nullopt for local time.
    std::optional<std::chrono::minutes> offset;
    /// As in 04.03.2027.
    bool isDotted = false;
    bool hasShortYear = false;
    bool hasTimeOfDay = false;
};

/// nullopt unless the date is valid in at least one order.
std::optional<WrittenTime> parseWrittenTime(const QByteArray& cell);

} // namespace scoreline::inline base
