#pragma once

// The only place that knows Qt Charts, so that it can be replaced.

#include "models/history/mark.h"
#include "models/history/series.h"

#include <QFrame>

class QLabel;

namespace scoreline {

class ChartCanvas;

/// One measure of a key over time, on a card. A missed sample is a gap.
class HistoryChart : public QFrame {
    Q_OBJECT

public:
    explicit HistoryChart(Measure measure);

    /// Shows the samples and the marks from `from` to `to`.
    void plot(const QList<Sample>& samples, const QList<Mark>& marks, Instant from, Instant to);
    /// Drawn from the next plot() on, once the samples have reached a tenth of it.
    void setPlannedMaximum(std::optional<qint64> value) { m_plannedMaximum = value; }

    /// The marks that are drawn.
    [[nodiscard]] const QList<Mark>& marks() const;

    /// The points that are drawn, line by line.
    [[nodiscard]] QList<QList<QPointF>> lines() const;

private:
    Measure m_measure;
    std::optional<qint64> m_plannedMaximum;
    QLabel* m_title;
    QLabel* m_latest;
    ChartCanvas* m_canvas;
};

} // namespace scoreline
