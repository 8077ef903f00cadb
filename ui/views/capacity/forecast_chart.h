#pragma once

#include "models/health/capacity/assessment.h"
#include "models/history/series.h"

#include <QFrame>

namespace scoreline::views {

/// Members over time on a card, with the planned maximum and the dashed forecast.
class ForecastChart : public QFrame {
    Q_OBJECT

public:
    ForecastChart();

    void plot(const QList<history::Sample>& samples, const health::Assessment& assessment,
              std::optional<Instant> lastSweep);
    void clear();

    /// From the present to its end. Empty unless there is a steady trend.
    [[nodiscard]] const history::Stretch& forecastLine() const { return m_forecast; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QString accessibleText() const;
    [[nodiscard]] QRectF plotArea() const;
    [[nodiscard]] QPointF placeOf(Instant time, double members) const;
    void drawAxes(QPainter& painter) const;
    void drawSamples(QPainter& painter) const;
    void drawLastSweep(QPainter& painter) const;
    void drawPlanAndForecast(QPainter& painter) const;

    QList<history::Stretch> m_stretches;
    history::Stretch m_forecast;
    std::optional<double> m_planned;
    std::optional<Instant> m_planReachedAt;
    std::optional<Instant> m_lastSweep;
    bool m_isCollecting = false;
    Instant m_from;
    Instant m_to;
    QList<std::pair<double, QString>> m_levels;
};

} // namespace scoreline::views
