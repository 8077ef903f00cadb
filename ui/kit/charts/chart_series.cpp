#include "ui/kit/charts/chart_series.h"

#include "ui/kit/charts/line_strokes.h"
#include "ui/kit/timeline/lane.h"

#include <QChart>
#include <QLineSeries>

namespace scoreline::inline kit {

using namespace history;

namespace {

constexpr double dotRadius = 2.5;

QPointF valueOf(const SeriesPoint& point)
{
    return {ScoreCodec().scoreOf(point.time), static_cast<double>(point.value)};
}

QList<QPointF> pointsOf(const ChartLine& line)
{
    QList<QPointF> points;
    for (const Stretch& stretch : line.stretches) {
        if (!points.isEmpty()) {
            // A step in the middle of the gap, because the ends of a steep slope would show at its edges.
            const QPointF next = valueOf(stretch.first());
            const double middle = (points.last().x() + next.x()) / 2;
            points += {{middle, points.last().y()}, {middle, next.y()}};
        }
        std::ranges::transform(stretch, std::back_inserter(points), valueOf);
    }
    return points;
}

} // namespace

void ChartSeries::show(const QList<ChartLine>& lines)
{
    m_lines = lines;
    while (m_series.size() > lines.size()) {
        m_chart.removeSeries(m_series.last());
        delete m_series.takeLast();
    }
    while (m_series.size() < lines.size()) {
        m_chart.addSeries(m_series.emplaceBack(new QLineSeries));
        for (QAbstractAxis* axis : m_chart.axes()) {
            m_series.last()->attachAxis(axis);
        }
    }
    for (qsizetype index = 0; index < lines.size(); ++index) {
        m_series[index]->replace(pointsOf(lines[index]));
    }
}

void ChartSeries::updatePens()
{
    const QRectF plot = m_chart.plotArea();
    const double width = std::max(plot.width(), 1.0);
    const auto columnOf = [&](const SeriesPoint& point) {
        return std::clamp(placeOf(point).x() - plot.left(), 0.0, width);
    };
    for (qsizetype index = 0; index < m_series.size(); ++index) {
        // One pixel for each column of the plot area.
        QImage colours(qCeil(width), 1, QImage::Format_ARGB32_Premultiplied);
        colours.fill(Qt::transparent);
        QPainter painter(&colours);
        for (const Stretch& stretch : m_lines.at(index).stretches) {
            if (!isDot(stretch)) {
                const double left = columnOf(stretch.first());
                painter.fillRect(QRectF(left, 0, columnOf(stretch.last()) - left, 1).toAlignedRect(),
                                 themeColour(m_lines.at(index).colour));
            }
        }
        painter.end();
        m_series[index]->setPen(QPen(colours, index == 0 ? 2 : 1.4, strokeOf(index).style));
    }
}

void ChartSeries::paintDots(QPainter& painter) const
{
    const QRectF plot = m_chart.plotArea().adjusted(-1, -1, 1, 1);
    for (const ChartLine& line : m_lines) {
        for (const Stretch& stretch : line.stretches) {
            for (const SeriesPoint& point : isDot(stretch) ? stretch : Stretch()) {
                if (plot.contains(placeOf(point))) {
                    drawDot(painter, placeOf(point), dotRadius, themeColour(line.colour));
                }
            }
        }
    }
}

QPointF ChartSeries::placeOf(const SeriesPoint& point) const
{
    return m_chart.mapToPosition(valueOf(point));
}

bool ChartSeries::isDot(const Stretch& stretch) const
{
    return placeOf(stretch.last()).x() - placeOf(stretch.first()).x() <= dotRadius;
}

} // namespace scoreline::inline kit
