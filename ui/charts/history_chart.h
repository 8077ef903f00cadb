#pragma once

// The only place that knows Qt Charts, so that it can be replaced.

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

    /// Shows the samples from `from` to `to`.
    void plot(const QList<Sample>& samples, Instant from, Instant to);

    /// The points that are drawn, line by line.
    [[nodiscard]] QList<QList<QPointF>> lines() const;

private:
    Measure m_measure;
    QLabel* m_title;
    QLabel* m_latest;
    ChartCanvas* m_canvas;
};

} // namespace scoreline
