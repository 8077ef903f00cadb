#include "models/history/value_axis.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <cmath>

namespace scoreline::history {

namespace {

bool isSize(Measure measure)
{
    return measure == Measure::Bytes || measure == Measure::ReplyBytes || measure == Measure::ServerUsed ||
           measure == Measure::ServerMax;
}

bool isCount(Measure measure)
{
    return measure == Measure::Members || measure == Measure::Overdue || measure == Measure::Waiting ||
           measure == Measure::Active || measure == Measure::Failed ||
           std::ranges::count(limiterMeasures, measure) > 0;
}

bool isMilliseconds(Measure measure)
{
    return measure == Measure::Lateness || measure == Measure::OldestWait;
}

} // namespace

QString measureText(Measure measure, qint64 value)
{
    if (isMilliseconds(measure)) {
        return durationText(std::chrono::milliseconds(value));
    }
    if (measure == Measure::LatencyMedian || measure == Measure::LatencyP99) {
        const double milliseconds = static_cast<double>(value) / 1000;
        return tr("%1 ms").arg(milliseconds < 100
                                   ? QString::number(milliseconds, 'g', 2 + (value >= 1000 ? 1 : 0))
                                   : countText(value / 1000));
    }
    return isSize(measure) ? byteSizeText(value) : countText(value);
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
    // Sizes are round in KiB and MiB, not in bytes. The only round fraction of either is a half.
    const double unit = isSize(measure) ? std::pow(1024, std::floor((std::log2(highest) + 1) / 10)) : 1;
    const ScoreCodec codec(isMilliseconds(measure) ? Unit::Milliseconds : Unit::Plain);
    const qint64 step = std::max(std::llround(roundStep(std::max(least / unit, 0.5), codec) * unit), 1LL);
    QList<Tick> ticks;
    for (qint64 value = 0; value <= highest + step; value += step) {
        ticks.append({static_cast<double>(value), isCount(measure) && highest >= 1'000'000
                                                      ? compactCountText(value)
                                                      : measureText(measure, value)});
    }
    return ticks;
}

} // namespace scoreline::history
