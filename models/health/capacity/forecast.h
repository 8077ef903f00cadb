#pragma once

#include "models/health/capacity/capacity_reading.h"
#include "models/health/capacity/growth.h"

namespace scoreline::health {

/// A forecast reaches at most this many times as far as its trend was observed.
inline constexpr int forecastHorizonFactor = 100;

struct Forecast {
    enum class Verdict { Declined, Level, Shrinking, Growing, OverPlan };

    /// The name in JSON: declined, level, shrinking, growing, over-plan.
    [[nodiscard]] QString verdictName() const;

    Verdict verdict = Verdict::Declined;
    std::optional<Growth> growth;
    /// Counted from the last sample. `nullopt` unless steady growth gets there within the forecast horizon.
    std::optional<Duration> untilPlan;
    /// The same, assuming that only this key grows.
    std::optional<Duration> untilMaxmemory;
    QString headline;
    QString detail;
};

/// `samples` are oldest first, and end with the present.
Forecast forecastOf(const QList<history::Sample>& samples, std::optional<double> maxMembers,
                    const std::optional<ServerMemory>& memory);

} // namespace scoreline::health
