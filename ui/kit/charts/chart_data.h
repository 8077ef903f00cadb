#pragma once

#include "models/history/mark.h"
#include "models/history/series.h"
#include "models/keys/timeline/axis.h"
#include "ui/kit/theme/theme.h"

namespace scoreline::inline kit {

struct ChartLine {
    Colour colour = Colour::Accent;
    QList<history::Stretch> stretches;
};

/// What a chart draws. The gaps of the first line are shaded.
struct ChartData {
    Instant from;
    Instant to;
    QList<ChartLine> lines;
    QList<Tick> ticks;
    QList<history::Mark> marks;
    std::optional<qint64> plannedMaximum;
};

/// The pointer state that the charts of one view share.
struct ChartPointers {
    std::optional<Instant> crosshair;
    /// Where a drag to the crosshair began.
    std::optional<Instant> dragStart;
    /// The moment selected in the Look back tab.
    std::optional<Instant> moment;
};

} // namespace scoreline::inline kit
