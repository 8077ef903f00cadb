#pragma once

#include "models/history/series.h"

namespace scoreline::inline kit {

/// Describes a chart's line for screen readers.
QString lineDescription(const QList<history::Stretch>& stretches, history::Measure measure);

} // namespace scoreline::inline kit
