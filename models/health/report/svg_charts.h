#pragma once

#include "models/history/series.h"
#include "models/keys/timeline/histogram.h"

// Charts as inline SVG, in colours that work on both light and dark pages.

namespace scoreline::health {

QString histogramSvg(const Histogram& histogram, ScoreCodec codec, std::optional<double> now,
                     const QString& title);

/// A line for each stretch without a gap. Empty if there are fewer than two values.
QString historySvg(const QList<history::Sample>& samples, history::Measure measure, const QString& title);

} // namespace scoreline::health
