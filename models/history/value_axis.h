#pragma once

#include "models/history/series.h"
#include "models/keys/timeline/axis.h"

namespace scoreline::history {

/// 48,210, 17.9 MiB, 38 s or 0.25 ms
QString measureText(Measure measure, qint64 value);

/// Round values from zero to at least the highest point, in about `steps` steps.
QList<Tick> valueTicks(const QList<Stretch>& stretches, Measure measure, int steps);

} // namespace scoreline::history
