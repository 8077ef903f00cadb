#pragma once

#include "models/history/sample.h"

#include <algorithm>
#include <array>
#include <span>

namespace scoreline::history {

enum class Measure {
    Members,
    Bytes,
    Overdue,
    Lateness,
    LatencyMedian,
    LatencyP99,
    ReplyBytes,
    ServerUsed,
    ServerMax,
    Waiting,
    OldestWait,
    Active,
    Failed,
    Subjects,
    Throttled,
    Requests,
};

inline constexpr std::array keyMeasures{Measure::Members,    Measure::Bytes,         Measure::Overdue,
                                        Measure::Lateness,   Measure::LatencyMedian, Measure::LatencyP99,
                                        Measure::ReplyBytes, Measure::ServerUsed,    Measure::ServerMax};
inline constexpr std::array queueMeasures{Measure::Waiting, Measure::OldestWait, Measure::Active,
                                          Measure::Failed};
/// What a queue's samples hold. Its members are all its jobs.
inline constexpr std::array queueSampleMeasures{Measure::Waiting, Measure::OldestWait, Measure::Active,
                                                Measure::Failed,  Measure::Members,    Measure::Bytes};
inline constexpr std::array familyMeasures{Measure::Members, Measure::Bytes};
inline constexpr std::array limiterMeasures{Measure::Subjects, Measure::Throttled, Measure::Requests};
/// What the samples of a limiter hold, if it keeps plain sorted sets and if it does not.
inline constexpr std::array logSampleMeasures{Measure::Throttled, Measure::Subjects, Measure::Members,
                                              Measure::Bytes};
inline constexpr std::array counterSampleMeasures{Measure::Throttled, Measure::Subjects, Measure::Requests,
                                                  Measure::Bytes};
inline constexpr auto allMeasures = [] {
    std::array<Measure, keyMeasures.size() + queueMeasures.size() + limiterMeasures.size()> all{};
    std::ranges::copy(limiterMeasures,
                      std::ranges::copy(queueMeasures, std::ranges::copy(keyMeasures, all.begin()).out).out);
    return all;
}();

/// The name in the history file, in CSV and in JSON. It ends in the unit: `lateness_ms`.
QString measureName(Measure measure);
std::optional<qint64> valueIn(const Sample& sample, Measure measure);
void setValueIn(Sample& sample, Measure measure, std::optional<qint64> value);

struct Extremes {
    qint64 low = 0;
    qint64 high = 0;
    bool operator==(const Extremes&) const = default;
};

/// One sample, or the summary of several after thinning.
struct Period {
    Period() = default;
    explicit Period(const Sample& sample);

    [[nodiscard]] const std::optional<Extremes>& operator[](Measure measure) const
    {
        return values.at(static_cast<std::size_t>(measure));
    }

    /// The times of its first and last sample.
    Instant first;
    Instant last;
    /// If the next sample is later than this, there is a gap.
    Instant due;
    /// The longest gap within it.
    std::optional<std::pair<Instant, Instant>> gap;
    bool bytesAreEstimate = false;
    std::array<std::optional<Extremes>, allMeasures.size()> values;
};

QList<Period> periodsOf(const QList<Sample>& samples);

} // namespace scoreline::history
