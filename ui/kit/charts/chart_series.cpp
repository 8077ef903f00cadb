#include "ui/kit/charts/chart_series.h"

#include "ui/kit/charts/line_strokes.h"
#include "ui/kit/timeline/lane.h"

#include <QChart>
#include <QLineSeries>

namespace scoreline::inline kit {

using namespace history;

namespace {

constexpr double dotRadius = 2.5;
/// The pen is transparent for at least this many pixels on both sides of the step in a gap.
constexpr double roomForStep = 2.5;

QPointF coordinatesOf(const SeriesPoint& point)
{
    return {ScoreCodec().scoreOf(point.time), static_cast<double>(point.value)};
}

QList<QPointF> pointsOf(const ChartLine& line)
{
    QList<QPointF> points;
    for (const Stretch& stretch : line.stretches) {
        if (!points.isEmpty()) {
            // A step in the middle of the gap, because the ends of a steep slope would show at its edges.
            const QPointF next = coordinatesOf(stretch.first());
            const double middle = (points.last().x() + next.x()) / 2;
            points += {{middle, points.last().y()}, {middle, next.y()}};
        }
        std::ranges::transform(stretch, std::back_inserter(points), coordinatesOf);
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
    for (qsizetype index = 0; index < m_series.size(); ++index) {
        const ChartLine& line = m_lines.at(index);
        // One pixel for each column. Qt Charts paints a series from the left edge of the plot area.
        QImage colours(std::max(qCeil(plot.width()), 1), 1, QImage::Format_ARGB32_Premultiplied);
        colours.fill(Qt::transparent);
        QPainter painter(&colours);
        for (qsizetype stretch = 0; stretch < line.stretches.size(); ++stretch) {
            const QRectF columns = strokedColumns(line, stretch).intersected({plot.x(), 0, plot.width(), 1});
            painter.fillRect(columns.translated(-plot.left(), 0).toAlignedRect(), themeColour(line.colour));
        }
        painter.end();
        m_series[index]->setPen(QPen(colours, index == 0 ? 2 : 1.4, strokeOf(index).style));
    }
}

void ChartSeries::paintDots(QPainter& painter) const
{
    const QRectF plot = m_chart.plotArea().adjusted(-1, -1, 1, 1);
    for (const ChartLine& line : m_lines) {
        for (qsizetype stretch = 0; stretch < line.stretches.size(); ++stretch) {
            const QRectF columns = strokedColumns(line, stretch);
            for (const SeriesPoint& point : line.stretches[stretch]) {
                if (const QPointF place = placeOf(point);
                    plot.contains(place) && !columns.contains(place.x(), 0)) {
                    drawDot(painter, place, columns.isNull() ? dotRadius : 1, themeColour(line.colour));
                }
            }
        }
    }
}

QPointF ChartSeries::placeOf(const SeriesPoint& point) const
{
    return m_chart.mapToPosition(coordinatesOf(point));
}

QRectF ChartSeries::strokedColumns(const ChartLine& line, qsizetype stretch) const
{
    double left = placeOf(line.stretches[stretch].first()).x();
    double right = placeOf(line.stretches[stretch].last()).x();
    if (stretch > 0) {
        left = std::max(left, (placeOf(line.stretches[stretch - 1].last()).x() + left) / 2 + roomForStep);
    }
    if (stretch + 1 < line.stretches.size()) {
        right = std::min(right, (right + placeOf(line.stretches[stretch + 1].first()).x()) / 2 - roomForStep);
    }
    return right - left > dotRadius ? QRectF(left, 0, right - left, 1) : QRectF();
}

} // namespace scoreline::inline kit
