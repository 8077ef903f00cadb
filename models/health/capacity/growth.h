#pragma once

#include "models/history/sample.h"

namespace scoreline::health {

inline constexpr qsizetype minSamplesForGrowth = 10;
inline constexpr std::chrono::seconds minTimeForGrowth{60};

/// Net growth: what is added, less what is removed.
struct Growth {
    double membersPerSecond = 0;
    /// `nullopt` if memory could not be read.
    std::optional<double> bytesPerSecond;
    /// The time span that the trend is based on.
    Duration observed{};
    /// True if the trend, up or down, clearly exceeds the noise.
    bool isSteady = false;
};

/// The current trend of `samples`, which are oldest first. With regular cleanup, it is the trend of the count
/// after each cleanup; if cleanup has stopped, the trend since then. The error says what data is missing.
Result<Growth> growthOf(const QList<history::Sample>& samples);

/// "up 10/min over 39 min", or why it is not known.
QString trendText(const Result<Growth>& growth);

/// A drop in the member count that clearly exceeds the noise, between two sample indexes.
struct Cleanup {
    qsizetype peak = 0;
    qsizetype trough = 0;
    /// Net of what was added meanwhile.
    qint64 removed = 0;
};

/// Oldest first.
QList<Cleanup> cleanupsIn(const QList<history::Sample>& samples);

/// The median interval between the latest `times`, which are oldest first. `nullopt` for fewer than two.
std::optional<Duration> medianIntervalBetween(const QList<Instant>& times);

} // namespace scoreline::health
