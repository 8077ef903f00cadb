#pragma once

#include "ui/kit/charts/chart_series.h"
#include <QChartView>

class QCategoryAxis;

namespace scoreline::inline kit {

/// The plot, with its gaps shaded, its marks, and a read-out at the crosshair.
class ChartCanvas : public QChartView {
    Q_OBJECT

public:
    explicit ChartCanvas(history::Measure measure);

    void plot(const ChartData& chartData);
    void setPointers(const ChartPointers& pointers);

    [[nodiscard]] const ChartData& chartData() const { return m_chartData; }
    /// Clamped to the visible time range.
    [[nodiscard]] Instant timeAt(double x) const;
    /// The values at the crosshair. Empty if no sample is near.
    [[nodiscard]] QString readOut() const;

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    bool viewportEvent(QEvent* event) override;

private:
    void paintPointers(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;
    void paintPlannedMaximum(QPainter& painter) const;
    void paintGap(QPainter& painter, double left, double right) const;
    [[nodiscard]] QString markTextAt(double x) const;
    [[nodiscard]] std::optional<history::SeriesPoint> pointAtCrosshair(const ChartLine& line) const;

    history::Measure m_measure;
    QCategoryAxis* m_time;
    QCategoryAxis* m_value;
    ChartSeries m_series;
    ChartData m_chartData;
    ChartPointers m_pointers;
};

} // namespace scoreline::inline kit
