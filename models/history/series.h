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

/// Splits at every missed sample, and thins to about `maxPoints` while keeping peaks and troughs.
QList<Stretch> seriesOf(const QList<Sample>& samples, Measure measure, qsizetype maxPoints);
/// The same, with each thinned period contributing its lowest and its highest value.
QList<Stretch> seriesOf(const QList<Period>& periods, Measure measure, qsizetype maxPoints);

} // namespace scoreline::history
