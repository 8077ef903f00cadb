#pragma once

#include "ui/kit/charts/chart_picture.h"

#include <QFrame>

class QLabel;

namespace scoreline::inline kit {

class ChartCanvas;

/// The colours of the open key and of the keys that are laid over it.
inline constexpr std::array keyInks{Ink::Accent, Ink::Good, Ink::Warning, Ink::Lease, Ink::Danger};

/// The measures that have a chart. The p99 shares the median's, and maxmemory that of the used memory.
inline constexpr std::array chartedMeasures{history::Measure::Members,       history::Measure::Bytes,
                                            history::Measure::Overdue,       history::Measure::Lateness,
                                            history::Measure::LatencyMedian, history::Measure::ReplyBytes,
                                            history::Measure::ServerUsed};

QString chartTitle(history::Measure measure);

/// One measure over time, on a card. A missed sample is a gap. It reports gestures, and moves nothing itself.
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
    /// Stands in for the latest value when there is none.
    void setExcuse(const QString& excuse) { m_excuse = excuse; }
    /// Why a sample has no size.
    void setMemoryObstacle(const QString& obstacle) { m_memoryObstacle = obstacle; }
    void setPointers(const ChartPointers& pointers);
    /// Otherwise the wheel scrolls the page.
    void setTakesWheel(bool takes) { m_takesWheel = takes; }

    [[nodiscard]] history::Measure measure() const { return m_measure; }
    [[nodiscard]] const ChartPicture& picture() const;
    /// The marks that are drawn.
    [[nodiscard]] const QList<history::Mark>& marks() const { return picture().marks; }
    /// The values at the crosshair.
    [[nodiscard]] QString readOut() const;
    /// The widget that takes the pointer.
    [[nodiscard]] QWidget* plotWidget() const;

signals:
    /// Nothing when the pointer has left.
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
    QString m_excuse;
    QString m_memoryObstacle;
    bool m_takesWheel = false;
    QLabel* m_title;
    QLabel* m_latest;
    ChartCanvas* m_canvas;
};

} // namespace scoreline::inline kit
