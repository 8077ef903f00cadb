#include "ui/views/limiter/limiter_marks.h"

#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr double requestRadius = 5;
constexpr double numberedHeight = 17;
/// The room that a mark takes.
constexpr double dotSpacing = 9;
constexpr double numberSpacing = 24;

} // namespace

void paintUnknown(QPainter& painter, const LaneFrame& frame, double until, const QString& reason)
{
    QRectF part = frame.area;
    part.setRight(std::clamp(frame.scale.xOf(until), part.left(), part.right()));
    painter.fillRect(part, QBrush(themeColour(Colour::Faint, 0.3), Qt::BDiagPattern));
    for (const QString& text : {reason, tr("unknown")}) {
        if (labelWidth(text) + 16 < part.width()) {
            drawLabel(painter, {part.center().x(), part.bottom() - 22}, Qt::AlignHCenter, text,
                      Colour::Muted);
            return;
        }
    }
}

QList<MarkCluster> clusterMarks(const QList<double>& scores, const LaneFrame& frame,
                                const std::function<qint64(qsizetype)>& weightOf, double split)
{
    QList<MarkCluster> clusters;
    double start = -infiniteScore;
    for (qsizetype index = 0; index < scores.size(); ++index) {
        const double x = frame.scale.xOf(scores[index]);
        if (x < frame.area.left() - numberSpacing || x > frame.area.right() + numberSpacing) {
            continue;
        }
        const bool joins = !clusters.isEmpty() && (scores[index - 1] > split) == (scores[index] > split) &&
                           x - start < (clusters.last().count > 1 ? numberSpacing : dotSpacing);
        if (!joins) {
            clusters.append(MarkCluster{index});
            start = x;
        }
        MarkCluster& cluster = clusters.last();
        ++cluster.size;
        cluster.count += weightOf ? weightOf(index) : 1;
        cluster.x = std::midpoint(start, x);
    }
    return clusters;
}

void drawRequests(QPainter& painter, QPointF centre, qint64 count, Colour colour)
{
    if (count <= 1) {
        drawDot(painter, centre, requestRadius + 1, themeColour(Colour::Panel, 0.8));
        drawDot(painter, centre, requestRadius, themeColour(colour));
        return;
    }
    const QString text = compactCountText(count);
    QRectF disc(0, 0, std::max(labelWidth(text, Font::SmallStrong) + 8, numberedHeight), numberedHeight);
    disc.moveCenter(centre);
    painter.setPen(QPen(themeColour(Colour::Panel), 1));
    painter.setBrush(themeColour(colour == Colour::Faint ? Colour::Muted : colour));
    painter.drawRoundedRect(disc, numberedHeight / 2, numberedHeight / 2);
    drawLabel(painter, centre, Qt::AlignHCenter, text, Colour::Panel, Font::SmallStrong);
}

void drawDenials(QPainter& painter, QPointF centre, qint64 count)
{
    drawCross(painter, centre, Colour::Danger);
    if (count > 1) {
        drawLabel(painter, centre + QPointF(5, 0), Qt::AlignLeft, compactCountText(count), Colour::Danger);
    }
}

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
