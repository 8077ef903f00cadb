#pragma once

#include "models/history/sample.h"

namespace scoreline::health {

inline constexpr qsizetype fewestSamplesForGrowth = 10;
inline constexpr std::chrono::seconds shortestTimeForGrowth{60};

/// Net growth: what is added, less what is removed.
struct Growth {
    double membersPerSecond = 0;
    /// Nothing if memory could not be read.
    std::optional<double> bytesPerSecond;
    /// The stretch of time that the trend was taken from.
    Duration observed{};
    /// True if the trend, up or down, stands clear of the noise.
    bool isSteady = false;
};

/// The present trend of samples that are oldest first. Under regular cleanup it is the trend of what each
/// cleanup leaves; once cleanup has stopped, the trend since then. The error says what data is lacking.
Result<Growth> growthOf(const QList<history::Sample>& samples);

/// "up 10/min over 39 min", or why it is not known.
QString trendText(const Result<Growth>& growth);

/// A fall of the count that stands clear of the noise, between two samples given by their indexes.
struct Cleanup {
    qsizetype peak = 0;
    qsizetype trough = 0;
    /// Net of what was added meanwhile.
    qint64 removed = 0;
};

/// Oldest first.
QList<Cleanup> cleanupsIn(const QList<history::Sample>& samples);

/// The median wait among the latest of these times, which are oldest first. Nothing for fewer than two.
std::optional<Duration> usualWaitBetween(const QList<Instant>& times);

} // namespace scoreline::health
