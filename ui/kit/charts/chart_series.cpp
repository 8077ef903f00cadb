#include "ui/kit/charts/chart_series.h"

#include "ui/kit/charts/line_strokes.h"

#include <QChart>
#include <QLineSeries>
#include <QScatterSeries>

namespace scoreline::inline kit {

using namespace history;

namespace {

template <typename Series>
Series& seriesAt(QChart& chart, QList<Series*>& pool, qsizetype index)
{
    if (index == pool.size()) {
        chart.addSeries(pool.emplaceBack(new Series));
        for (QAbstractAxis* axis : chart.axes()) {
            pool.last()->attachAxis(axis);
        }
    }
    return *pool.at(index);
}

template <typename Series>
void shrink(QChart& chart, QList<Series*>& pool, qsizetype size)
{
    while (pool.size() > size) {
        chart.removeSeries(pool.last());
        delete pool.takeLast();
    }
}

QList<QPointF> pointsOf(const Stretch& stretch)
{
    QList<QPointF> points;
    points.reserve(stretch.size());
    for (const SeriesPoint& point : stretch) {
        points.emplaceBack(ScoreCodec().scoreOf(point.time), static_cast<double>(point.value));
    }
    return points;
}

} // namespace

void ChartSeries::show(const QList<ChartLine>& lines, Duration dotLength)
{
    qsizetype used = 0;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QColor colour = themeColour(lines[index].colour);
        QList<QPointF> dots;
        for (const Stretch& stretch : lines[index].stretches) {
            if (stretch.last().time - stretch.first().time <= dotLength) {
                dots += pointsOf(stretch);
                continue;
            }
            QLineSeries& series = seriesAt(m_chart, m_stretches, used++);
            series.setPen(QPen(colour, index == 0 ? 2 : 1.4, strokeOf(index).style));
            series.replace(pointsOf(stretch));
        }
        QScatterSeries& series = seriesAt(m_chart, m_dots, index);
        series.setMarkerSize(5);
        series.setPen(QPen(colour, 0));
        series.setBrush(colour);
        series.replace(dots);
    }
    shrink(m_chart, m_stretches, used);
    shrink(m_chart, m_dots, lines.size());
}

} // namespace scoreline::inline kit
