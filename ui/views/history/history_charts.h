#pragma once

#include "models/health/capacity/plan.h"
#include "models/history/key_history.h"
#include "ui/kit/charts/chart_data.h"
#include "ui/kit/charts/history_chart.h"

#include <QBoxLayout>
#include <QWidget>

class QGridLayout;

namespace scoreline::views {

inline constexpr std::array<Duration, 6> chartSpans{1min, 5min, 1h, 24h, 7 * 24h, history::sampleRetention};

/// The open key's charts, with a shared time axis, zoom and crosshair. They show members and memory by
/// default, and update while they are visible.
class HistoryCharts : public QWidget {
    Q_OBJECT

public:
    /// What a drag and the arrow keys do. With either, the wheel zooms.
    enum class Gesture { Zoom, PickMoment };

    HistoryCharts(history::KeyHistory& history, Session& session, QBoxLayout::Direction direction);

    /// Sets how far back the charts reach, and resets the zoom.
    void setSpan(Duration span);
    /// The same, except that the axis takes the shortest of chartSpans that holds the samples.
    void fitWithin(Duration span);
    /// Drawn as a line across the members chart. With `nullopt`, the saved plans supply it.
    void setPlannedMaximum(std::optional<qint64> members) { m_patternsMaximum = members; }
    void setMeasures(const QList<history::Measure>& measures);
    /// Charts the stored samples of a queue or a family in place of the open key's. nullopt goes back to the
    /// key.
    void setSeries(const std::optional<QByteArray>& series);
    /// Reads again, because new samples are stored.
    void refresh() { m_poller.readSoon(); }
    /// Other keys to draw over the open one.
    void setOverlays(const QList<QByteArray>& keys);
    /// What a chart says while it has no value.
    void setEmptyText(history::Measure measure, const QString& emptyText);
    void allow(Gesture gesture);
    void setMoment(std::optional<Instant> moment);
    void zoomOut();

    [[nodiscard]] const QList<history::Measure>& measures() const { return m_measures; }
    [[nodiscard]] const QList<QByteArray>& overlays() const { return m_overlays; }
    /// The length of the axis when it is not zoomed.
    [[nodiscard]] Duration shownSpan() const { return m_shownSpan; }
    [[nodiscard]] bool isZoomed() const { return m_zoom.has_value(); }
    [[nodiscard]] bool isLoading() const { return m_poller.isBehind() || m_readingPlans.isBusy(); }
    /// The requested time range: the zoom, or else the span up to now.
    [[nodiscard]] std::pair<Instant, Instant> range() const;

    /// The open key's periods in range().
    [[nodiscard]] QList<history::Period> shownPeriods() const { return m_periods.value(0); }
    [[nodiscard]] bool hasValuesOf(history::Measure measure) const;
    /// The marks within the span.
    [[nodiscard]] QList<history::Mark> shownMarks() const;
    /// The samples within the span.
    [[nodiscard]] QList<history::Sample> shownSamples() const;

signals:
    void plotted();
    void momentPicked(scoreline::Instant time);
    /// By an arrow key, Page Up, Page Down, Home or End. Later is positive.
    void stepped(int steps);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    Task<QList<QList<history::Period>>> read();
    void readPlans();
    [[nodiscard]] std::optional<qint64> plannedMaximum() const;
    void plot();
    void point(std::optional<Instant> time);
    void showPointers();
    void endDrag(Instant time);
    void zoomAbout(Instant time, double factor);
    void zoomTo(Instant from, Instant to);
    [[nodiscard]] HistoryChart& chartOf(history::Measure measure);

    history::KeyHistory& m_history;
    Session& m_session;
    QBoxLayout::Direction m_direction;
    QGridLayout* m_grid;
    Duration m_span = std::chrono::hours(24);
    Duration m_shownSpan = chartSpans.front();
    bool m_fitsSamples = true;
    std::optional<std::pair<Instant, Instant>> m_zoom;

    std::pair<Instant, Instant> m_drawn;
    QList<history::Measure> m_measures;
    QByteArray m_key;
    std::optional<QByteArray> m_series;
    QList<QByteArray> m_overlays;
    /// The open key's periods, then each overlay's.
    QList<QList<history::Period>> m_periods;
    std::optional<Gesture> m_gesture;
    bool m_isDragging = false;
    ChartPointers m_pointers;
    /// Each is made when it is first needed.
    QMap<history::Measure, HistoryChart*> m_charts;
    QMap<history::Measure, QString> m_emptyTexts;
    std::optional<qint64> m_patternsMaximum;
    QList<health::GlobPlan> m_plans;
    TaskSlot m_readingPlans;
    Poller m_poller;
};

} // namespace scoreline::views
