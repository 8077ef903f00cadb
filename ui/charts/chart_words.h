#pragma once

#include "models/history/series.h"

namespace scoreline {

/// The course of a chart's line, for someone who cannot see it.
QString lineWords(const QList<Stretch>& stretches, Measure measure);

} // namespace scoreline
