#include "ui/views/limiter/limiter_marks.h"

#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::views {

using namespace limiters;

void paintResets(QPainter& painter, const LaneFrame& frame, double width)
{
    constexpr double minSpacing = 8;
    const ScoreRange view = frame.scale.range;
    if (width / view.width() * frame.area.width() < minSpacing) {
        return;
    }
    painter.setPen(QPen(themeColour(Colour::Muted), 1, Qt::DashLine));
    const double first = std::ceil(view.from / width);
    for (int index = 0; index <= view.width() / width; ++index) {
        const double x = frame.scale.xOf((first + index) * width);
        painter.drawLine(QLineF(x, frame.area.top(), x, frame.area.bottom()));
    }
}

QString lowerBoundCaption(double room)
{
    for (const QString& caption :
         {tr("minimum count: older requests may have been removed"), tr("minimum count")}) {
        if (labelWidth(caption) <= room) {
            return caption;
        }
    }
    return {};
}

QString worstWindowText(const WorstWindow& worst, ScoreCodec codec)
{
    if (worst.count <= 1) {
        return countText(worst.count);
    }
    return worst.span.width() == 0
               ? tr("%1 at once").arg(countText(worst.count))
               : tr("%1 in %2").arg(countText(worst.count), codec.lengthText(worst.span.width()));
}

} // namespace scoreline::views
