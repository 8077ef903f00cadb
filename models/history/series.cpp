#include "models/history/series.h"

namespace scoreline {
namespace {

using namespace std::chrono_literals;

bool isGap(const Sample& earlier, const Sample& later)
{
    return later.time - earlier.time > earlier.interval * 3 / 2 + 500ms;
}

Stretch thinned(const Stretch& points, qsizetype bucket)
{
    if (bucket <= 2) {
        return points;
    }
    Stretch kept{points.first()};
    const auto keep = [&](const SeriesPoint& point) {
        if (point != kept.last()) {
            kept.append(point);
        }
    };
    for (qsizetype start = 0; start < points.size(); start += bucket) {
        const auto first = points.begin() + start;
        const auto [low, high] =
            std::minmax_element(first, first + std::min(bucket, points.size() - start),
                                [](const SeriesPoint& a, const SeriesPoint& b) { return a.value < b.value; });
        keep(*std::min(low, high));
        keep(*std::max(low, high));
    }
    keep(points.last());
    return kept;
}

} // namespace

QList<Stretch> seriesOf(const QList<Sample>& samples, Measure measure, qsizetype mostPoints)
{
    QList<Stretch> stretches;
    const Sample* previous = nullptr;
    for (const Sample& sample : samples) {
        const std::optional<qint64> value = measure == Measure::Members ? sample.members : sample.bytes;
        if (value) {
            if (previous == nullptr || isGap(*previous, sample)) {
                stretches.emplaceBack();
            }
            stretches.last().append({sample.time, *value});
        }
        previous = value ? &sample : nullptr;
    }
    for (Stretch& stretch : stretches) {
        stretch = thinned(stretch, (2 * samples.size() + mostPoints - 1) / mostPoints);
    }
    return stretches;
}

} // namespace scoreline
