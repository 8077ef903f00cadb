#pragma once

#include "models/health/capacity/growth.h"
#include "models/health/capacity/reading.h"

namespace scoreline::health {

/// A forecast reaches at most this many times as far as its trend was observed.
inline constexpr int farthestForecast = 100;

struct Forecast {
    enum class Verdict { Declined, Level, Shrinking, Growing, OverPlan };

    /// The name in JSON: declined, level, shrinking, growing, over-plan.
    [[nodiscard]] QString verdictName() const;

    Verdict verdict = Verdict::Declined;
    std::optional<Growth> growth;
    /// From the last sample. Nothing unless a steady rise gets there within the forecast's reach.
    std::optional<Duration> untilPlan;
    /// The same, if nothing but this key grows.
    std::optional<Duration> untilMaxmemory;
    QString headline;
    QString detail;
};

/// `samples` are oldest first, and end with the present.
Forecast forecastOf(const QList<history::Sample>& samples, std::optional<double> maxMembers,
                    const std::optional<ServerMemory>& memory);

} // namespace scoreline::health
