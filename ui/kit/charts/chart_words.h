#pragma once

#include "models/history/series.h"

namespace scoreline::inline kit {

/// The course of a chart's line, for someone who cannot see it.
QString lineWords(const QList<history::Stretch>& stretches, history::Measure measure);

} // namespace scoreline::inline kit
