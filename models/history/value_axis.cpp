#include "models/history/value_axis.h"

#include "models/core/number_text.h"

#include <cmath>

namespace scoreline {

QString measureText(Measure measure, qint64 value)
{
    return measure == Measure::Members ? countText(value) : byteSizeText(value);
}

QList<Tick> valueTicks(const QList<Stretch>& stretches, Measure measure, int steps)
{
    qint64 highest = 1;
    for (const Stretch& stretch : stretches) {
        for (const SeriesPoint& point : stretch) {
            highest = std::max(highest, point.value);
        }
    }
    const double least = std::max(static_cast<double>(highest) / (steps + 1), 1.0);
    // Sizes are round in KiB and MiB, not in bytes.
    const double unit = measure == Measure::Bytes ? std::pow(1024, std::floor(std::log2(least * 2) / 10)) : 1;
    const qint64 step = std::llround(roundStep(least / unit, ScoreCodec(Unit::Plain)) * unit);
    QList<Tick> ticks;
    for (qint64 value = 0; value <= highest + step; value += step) {
        ticks.append({static_cast<double>(value), measure == Measure::Members && highest >= 1'000'000
                                                      ? compactCountText(value)
                                                      : measureText(measure, value)});
    }
    return ticks;
}

} // namespace scoreline
