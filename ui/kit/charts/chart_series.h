#pragma once

#include "ui/kit/charts/chart_data.h"

class QChart;
class QLineSeries;
class QScatterSeries;

namespace scoreline::inline kit {

/// Keeps a chart's series in step with its lines. A series cannot have a gap, so each stretch between gaps
/// gets its own. The series are reused from one update to the next.
class ChartSeries {
public:
    /// The chart must have its axes before the first show().
    explicit ChartSeries(QChart& chart) : m_chart(chart) {}

    /// A stretch no longer than `dotLength` would be invisible as a line, so it is shown as dots.
    void show(const QList<ChartLine>& lines, Duration dotLength);

private:
    QChart& m_chart;
    QList<QLineSeries*> m_stretches;
    /// One for each line.
    QList<QScatterSeries*> m_dots;
};

} // namespace scoreline::inline kit
