#include "ui/kit/timeline/flat_fill.h"

#include <QPainter>

#include <cmath>

namespace scoreline::inline kit {

QColor blended(const QColor& colour, double coverage, const QColor& behind)
{
    const auto between = [&](int own, int other) { return other + qRound((own - other) * coverage); };
    return {between(colour.red(), behind.red()), between(colour.green(), behind.green()),
            between(colour.blue(), behind.blue())};
}

void fillColumn(QPainter& painter, const QRectF& column, const QColor& colour)
{
    const double ratio = painter.device()->devicePixelRatioF();
    const double left = column.left() * ratio;
    const double right = column.right() * ratio;
    const double innerLeft = std::ceil(left);
    const double innerRight = std::max(std::floor(right), innerLeft);
    const auto fill = [&](double from, double to, double coverage) {
        if (to > from && coverage > 0.1) {
            painter.fillRect(QRectF(from / ratio, column.top(), (to - from) / ratio, column.height()),
                             coverage < 1 ? blended(colour, coverage) : colour);
        }
    };
    painter.setRenderHint(QPainter::Antialiasing, false);
    fill(innerLeft - 1, innerLeft, innerLeft - left);
    fill(innerLeft, innerRight, 1);
    fill(innerRight, innerRight + 1, right - innerRight);
    painter.setRenderHint(QPainter::Antialiasing);
}

void drawBorder(QPainter& painter, const QRectF& outer, double radius, const QColor& colour)
{
    const QRectF sides = outer.adjusted(radius, radius, -radius, -radius);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const double top : {outer.top(), outer.bottom() - 1}) {
        painter.fillRect(QRectF(sides.left(), top, sides.width(), 1), colour);
    }
    for (const double left : {outer.left(), outer.right() - 1}) {
        painter.fillRect(QRectF(left, sides.top(), 1, sides.height()), colour);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colour);
    constexpr int quarterTurn = 90 * 16;
    const QPointF reach(radius - 0.5, radius - 0.5);
    int angle = 0;
    for (const QPointF centre :
         {sides.topRight(), sides.topLeft(), sides.bottomLeft(), sides.bottomRight()}) {
        painter.drawArc(QRectF(centre - reach, centre + reach), angle, quarterTurn);
        angle += quarterTurn;
    }
}

} // namespace scoreline::inline kit
