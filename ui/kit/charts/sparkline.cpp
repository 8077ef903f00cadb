#include "ui/kit/charts/sparkline.h"

#include <QPainter>

namespace scoreline::inline kit {

using namespace history;

void paintSparkline(QPainter& painter, const QRect& area, const QList<Stretch>& stretches)
{
    const SeriesPoint& first = stretches.first().first();
    Extremes all{first.value, first.value};
    for (const Stretch& stretch : stretches) {
        for (const SeriesPoint& point : stretch) {
            all = {std::min(all.low, point.value), std::max(all.high, point.value)};
        }
    }
    const double seconds = std::max(secondsOf(stretches.last().last().time - first.time), 0.001);
    const auto placeOf = [&](const SeriesPoint& point) {
        const double height = all.low == all.high ? 0.5
                                                  : static_cast<double>(point.value - all.low) /
                                                        static_cast<double>(all.high - all.low);
        return QPointF(area.left() + area.width() * secondsOf(point.time - first.time) / seconds,
                       area.bottom() - area.height() * height);
    };
    for (const Stretch& stretch : stretches) {
        QPolygonF line;
        std::transform(stretch.begin(), stretch.end(), std::back_inserter(line), placeOf);
        painter.drawPoint(line.first());
        painter.drawPolyline(line);
    }
}

} // namespace scoreline::inline kit
