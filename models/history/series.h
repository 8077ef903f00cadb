#pragma once

#include "models/history/measure.h"

namespace scoreline::history {

struct SeriesPoint {
    Instant time;
    qint64 value = 0;
    bool operator==(const SeriesPoint&) const = default;
};

/// Samples that follow each other without a gap.
using Stretch = QList<SeriesPoint>;

/// Splits at every missed sample, and thins to about `mostPoints` while keeping peaks and troughs.
QList<Stretch> seriesOf(const QList<Sample>& samples, Measure measure, qsizetype mostPoints);
/// The same, where a thinned period gives its lowest and its highest value.
QList<Stretch> seriesOf(const QList<Period>& periods, Measure measure, qsizetype mostPoints);

} // namespace scoreline::history
