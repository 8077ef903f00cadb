#pragma once

#include "models/base/error.h"
#include "models/base/values/time.h"

namespace scoreline::inline base {

/// `500ms`, `1h30m`, `1.5d`, `5 minutes`, or a bare number. Never negative, and at most 100 years.
Result<Span> parseSpan(const QString& text);

/// The same, but rejects a bare number.
Result<Duration> parseDuration(const QString& text);

/// A date with or without a time (local if it has no zone), `today`, `yesterday 09:00`, `now`, `now-5m`,
/// `5 minutes ago`, `in 2 days`, or a bare number. A day without a time is its first moment.
Result<Moment> parseMoment(const QString& text);

/// The same for the inclusive upper end of a range, where a day without a time is its last moment.
Result<Moment> parseRangeEnd(const QString& text);

/// ISO 8601 alone, for text that a program has stored.
std::optional<Instant> parseIsoInstant(const QString& text);

} // namespace scoreline::inline base
