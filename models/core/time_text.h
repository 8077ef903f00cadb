#pragma once

#include "models/core/time.h"

#include <QDateTime>
#include <QString>

namespace scoreline {

QDateTime toUtcDateTime(Instant instant);
Instant toInstant(const QDateTime& dateTime);

/// 2016-02-28T20:09:21.247Z
QString isoText(Instant instant);
/// 2016-02-28 20:09:21.247, in UTC. The caller names the zone.
QString dateTimeText(Instant instant);
/// 20:09:21, in UTC. The caller names the zone.
QString timeOfDayText(Instant instant);
/// A rounded length for reading: 250 ms, 38 s, 2 min 5 s, 3 d. The sign is dropped.
QString durationText(Duration duration);
/// An exact length that parseSpan() reads back: 60s, 1h30m, 1500ms, 60.
QString spanText(const Span& span);

} // namespace scoreline
