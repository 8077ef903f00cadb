#pragma once

#include "models/history/series.h"

class QPainter;
class QRect;

namespace scoreline::inline kit {

/// Scaled from the lowest to the highest value, in the painter's pen. Gaps are not bridged.
void paintSparkline(QPainter& painter, const QRect& area, const QList<history::Stretch>& stretches);

} // namespace scoreline::inline kit
