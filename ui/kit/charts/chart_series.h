#pragma once

#include "ui/kit/charts/chart_data.h"

class QChart;
class QLineSeries;

namespace scoreline::inline kit {

/// Gives a chart one series for each of its lines, and reuses them from one update to the next.
///
/// A series cannot have a gap, and one for each stretch between gaps would take about 13 KB each. So a series
/// runs on through its gaps, and its pen is transparent there.
class ChartSeries {
public:
    /// The chart must have its axes before the first show().
    explicit ChartSeries(QChart& chart) : m_chart(chart) {}

    void show(const QList<ChartLine>& lines);
    /// Call it whenever the axes or the plot area have changed.
    void updatePens();
    /// Paints the samples at which the pen is transparent.
    void paintDots(QPainter& painter) const;
    [[nodiscard]] QPointF placeOf(const history::SeriesPoint& point) const;

private:
    /// A rectangle one pixel high, or a null one if the stretch is too short to be seen as a line.
    [[nodiscard]] QRectF strokedColumns(const ChartLine& line, qsizetype stretch) const;

    QChart& m_chart;
    QList<ChartLine> m_lines;
    QList<QLineSeries*> m_series;
};

} // namespace scoreline::inline kit
