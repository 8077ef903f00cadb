#pragma once

#include "models/core/error.h"
#include "models/core/time.h"

namespace scoreline {

/// `500ms`, `10s`, `1h30m`, `1.5d`, or a bare number. Never negative, and at most 100 years.
Result<Span> parseSpan(const QString& text);

/// The same, where a bare number has no meaning.
Result<Duration> parseDuration(const QString& text);

/// An ISO 8601 instant (local time if it has no zone), `now`, `now-5m`, or a bare number.
Result<Moment> parseMoment(const QString& text);

} // namespace scoreline
