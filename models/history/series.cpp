#include "models/history/series.h"

namespace scoreline::history {
namespace {

void addPeriod(QList<Stretch>& stretches, const Period& period, Extremes value)
{
    // The order of the two extremes is not stored. Assume that the one nearer the last point came first.
    const qint64 before = stretches.last().isEmpty() ? value.low : stretches.last().last().value;
    const bool rises = std::abs(before - value.low) <= std::abs(before - value.high);
    const qint64 first = rises ? value.low : value.high;
    const qint64 last = rises ? value.high : value.low;
    stretches.last().append({period.first, first});
    if (period.gap) {
        stretches.last().append({period.gap->first, first});
        stretches.append(Stretch{{period.gap->second, last}});
    }
    if (period.last != period.first || last != first) {
        stretches.last().append({period.last, last});
    }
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

QList<Stretch> seriesOf(const QList<Sample>& samples, Measure measure, qsizetype maxPoints)
{
    return seriesOf(periodsOf(samples), measure, maxPoints);
}

QList<Stretch> seriesOf(const QList<Period>& periods, Measure measure, qsizetype maxPoints)
{
    QList<Stretch> stretches;
    Instant due = Instant::min();
    for (const Period& period : periods) {
        if (const std::optional<Extremes>& value = period[measure]) {
            if (period.first > due) {
                stretches.emplaceBack();
            }
            addPeriod(stretches, period, *value);
            due = std::max(due, period.due);
        }
    }
    for (Stretch& stretch : stretches) {
        stretch = thinned(stretch, (2 * periods.size() + maxPoints - 1) / maxPoints);
    }
    return stretches;
}

} // namespace scoreline::history
