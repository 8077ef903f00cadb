#pragma once

#include "models/history/key_history.h"

#include <QBoxLayout>
#include <QWidget>

namespace scoreline {

class HistoryChart;

/// The open key's members and memory, on one time span. It follows the history while it is in sight.
class HistoryCharts : public QWidget {
    Q_OBJECT

public:
    HistoryCharts(KeyHistory& history, const Clock& clock, QBoxLayout::Direction direction);

    /// The charts reach back at most this far.
    void setSpan(Duration span);
    /// A line across the chart of members.
    void setPlannedMaximum(std::optional<qint64> members);
    /// The marks within the span.
    [[nodiscard]] QList<Mark> shownMarks() const;
    /// The samples within the span.
    [[nodiscard]] QList<Sample> shownSamples() const;

protected:
    bool event(QEvent* event) override;

private:
    void plot();

    KeyHistory& m_history;
    const Clock& m_clock;
    Duration m_span = std::chrono::hours(1);
    QList<HistoryChart*> m_charts;
};

} // namespace scoreline
