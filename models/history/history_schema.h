#pragma once

// The tables of the history file.

#include <QStringList>

namespace scoreline::history {

/// Every sample also widens the lowest and highest values of its minute and of its hour.
inline constexpr qint64 minuteWidth = 60'000;
inline constexpr qint64 hourWidth = 3'600'000;
/// How many of each are kept for a key. Hours are kept for the whole retention.
inline constexpr qint64 samplesKept = 2000;
inline constexpr qint64 minutesKept = 1500;

/// A step that was released never changes.
const QList<QStringList>& historyMigrations();
/// Queries that fail unless every table and column is there.
QStringList historyProbes();

} // namespace scoreline::history
