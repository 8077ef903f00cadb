#pragma once

#include "models/base/values/time.h"

#include <QDateTime>
#include <QString>

namespace scoreline::inline base {

enum class Zone { Utc, Local };

/// The zone of every time that is shown to people, for the whole program. UTC unless set.
void setDisplayZone(Zone zone);
Zone displayZone();

/// In the display zone.
QDateTime toDateTime(Instant instant);
/// A wall-clock time in the display zone. If a clock change skips it, the result is invalid or shifted.
QDateTime atClockTime(QDate date, QTime time);
Instant toInstant(const QDateTime& dateTime);

/// 2016-02-28T20:09:21.247Z
QString isoText(Instant instant);
/// UTC, or the local zone's short name at that moment: CET, CEST.
QString zoneText(Instant instant);
/// "Due (UTC)", "Due (local)"
QString withZone(const QString& heading);
/// 20:09:21 UTC
QString zonedTimeText(Instant instant);
/// 2016-02-28 20:09:21.247. The caller names the zone.
QString dateTimeText(Instant instant);
/// 20:09:21. The caller names the zone.
QString timeOfDayText(Instant instant);
/// A rounded duration for display: 250 ms, 38 s, 2 min 5 s, 3 d. The sign is dropped.
QString durationText(Duration duration);
/// An exact length that parseSpan() reads back: 60s, 1h30m, 1500ms, 60.
QString spanText(const Span& span);

} // namespace scoreline::inline base
