#pragma once

#include "ui/kit/charts/chart_data.h"

#include <QFrame>

class QLabel;

namespace scoreline::inline kit {

class ChartCanvas;

/// The colours of the open key and its overlays.
inline constexpr std::array keyColours{Colour::Accent, Colour::Good, Colour::Warning, Colour::Lease,
                                       Colour::Danger};

/// The measures that have a chart. The p99 is drawn with the median, and maxmemory with the used memory.
inline constexpr std::array chartedMeasures{history::Measure::Members,       history::Measure::Bytes,
                                            history::Measure::Overdue,       history::Measure::Lateness,
                                            history::Measure::LatencyMedian, history::Measure::ReplyBytes,
                                            history::Measure::ServerUsed};

QString chartTitle(history::Measure measure);

/// One measure over time, on a card. A missed sample is a gap. It only reports gestures; its owner zooms.
class HistoryChart : public QFrame {
    Q_OBJECT

public:
    explicit HistoryChart(history::Measure measure);

    /// Shows the samples and the marks from `from` to `to`.
    void plot(const QList<history::Sample>& samples, const QList<history::Mark>& marks, Instant from,
              Instant to);
    /// The same for several keys, the open one first.
    void plot(const QList<QList<history::Period>>& keys, const QList<history::Mark>& marks, Instant from,
              Instant to);
    /// Drawn from the next plot() on, once the samples have reached a tenth of it.
    void setPlannedMaximum(std::optional<qint64> value) { m_plannedMaximum = value; }
    /// Shown in place of the latest value when there is none.
    void setEmptyText(const QString& emptyText) { m_emptyText = emptyText; }
    /// Why a sample has no size.
    void setMemoryUnknownReason(const QString& unknownReason) { m_memoryUnknownReason = unknownReason; }
    void setPointers(const ChartPointers& pointers);
    /// If false, the wheel scrolls the page.
    void setTakesWheel(bool takes) { m_takesWheel = takes; }

    [[nodiscard]] history::Measure measure() const { return m_measure; }
    [[nodiscard]] const ChartData& chartData() const;
    /// The marks that are drawn.
    [[nodiscard]] const QList<history::Mark>& marks() const { return chartData().marks; }
    /// The values at the crosshair.
    [[nodiscard]] QString readOut() const;
    /// The widget that receives mouse events.
    [[nodiscard]] QWidget* plotWidget() const;

signals:
    /// `nullopt` when the pointer has left.
    void pointed(std::optional<scoreline::Instant> time);
    void pressed(scoreline::Instant time);
    void released(scoreline::Instant time);
    void doubleClicked();
    /// Up is positive.
    void wheeled(scoreline::Instant time, double notches);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] QString latestText(const QList<history::Period>& periods) const;
    [[nodiscard]] QList<ChartLine> linesOf(const QList<QList<history::Period>>& keys) const;

    history::Measure m_measure;
    std::optional<qint64> m_plannedMaximum;
    QString m_emptyText;
    QString m_memoryUnknownReason;
    bool m_takesWheel = false;
    QLabel* m_title;
    QLabel* m_latest;
    ChartCanvas* m_canvas;
};

} // namespace scoreline::inline kit
