#pragma once

// The tables of the history file.

#include <QStringList>

namespace scoreline::history {

/// Each sample also updates the minimum and maximum of its minute bucket and its hour bucket.
inline constexpr qint64 minuteWidth = 60'000;
inline constexpr qint64 hourWidth = 3'600'000;
/// Rows kept per key. Hour buckets are kept for the whole retention period.
inline constexpr qint64 samplesKept = 2000;
inline constexpr qint64 minutesKept = 1500;

inline constexpr qsizetype firstHistoryVersion = 3;

/// Never change a migration that has been released.
const QList<QStringList>& historyMigrations();
/// Queries that fail unless every table and column is there.
QStringList historyProbes();

} // namespace scoreline::history
