#include "ui/views/history/history_charts.h"

#include "models/health/capacity/plan_store.h"

#include <QGridLayout>
#include <QKeyEvent>

#include <cmath>

namespace scoreline::views {

using namespace history;
using namespace health;

namespace {

constexpr Duration shortestZoom = 5s;
constexpr double zoomPerNotch = 0.7;
/// A drag over less than 1/N of the width counts as a click.
constexpr int clickWidthDivisor = 100;
constexpr qsizetype maxChartsInAColumn = 3;
constexpr int stepsPerPage = 10;
constexpr int stepsToTheEnd = 1'000'000;

Duration times(Duration duration, double factor)
{
    return std::chrono::duration_cast<Duration>(duration * factor);
}

} // namespace

HistoryCharts::HistoryCharts(KeyHistory& history, Session& session, QBoxLayout::Direction direction)
    : m_history(history), m_session(session), m_direction(direction), m_grid(new QGridLayout(this)),
      // Each sample triggers a poll. The timer keeps the time axis moving when no samples arrive.
      m_poller(
          2 * KeyHistory::interval, [this] { return read(); },
          [this](const Result<QList<QList<Period>>>& stored) {
              m_periods = stored && !m_history.storageProblem()
                              ? *stored
                              : QList<QList<Period>>{periodsOf(shownSamples())};
              plot();
              emit plotted();
          })
{
    setObjectName("charts");
    m_grid->setContentsMargins(0, 0, 0, 0);
    m_grid->setSpacing(10);
    setMeasures({Measure::Members, Measure::Bytes});
    connect(&history, &KeyHistory::changed, this, [this] {
        if (std::exchange(m_key, m_history.key()) == m_history.key()) {
            m_poller.readSoon();
            return;
        }
        m_overlays.removeAll(m_key);
        m_periods.clear();
        plot();
        zoomOut();
    });
    m_key = history.key();
}

Task<QList<QList<Period>>> HistoryCharts::read()
{
    const std::pair<Instant, Instant> wanted = range();
    // Another sampler's clock may be a little ahead.
    const Instant to = m_zoom ? wanted.second : wanted.second + 1min;
    const QList<QByteArray> keys =
        m_series ? QList<QByteArray>(1, *m_series) : QList<QByteArray>(1, m_key) + m_overlays;
    QList<QList<Period>> periods;
    for (const QByteArray& key : keys) {
        const QList<Period> stored = co_await m_history.store().readPeriods(key, wanted.first, to);
        periods.append(stored);
    }
    co_return periods;
}

HistoryChart& HistoryCharts::chartOf(Measure measure)
{
    HistoryChart*& chart = m_charts[measure];
    if (chart != nullptr) {
        return *chart;
    }
    chart = new HistoryChart(measure);
    chart->setParent(this);
    connect(chart, &HistoryChart::pointed, this, &HistoryCharts::point);
    connect(chart, &HistoryChart::released, this, &HistoryCharts::endDrag);
    connect(chart, &HistoryChart::doubleClicked, this, &HistoryCharts::zoomOut);
    connect(chart, &HistoryChart::pressed, this, [this](Instant time) {
        m_isDragging = m_gesture.has_value();
        m_pointers.dragStart = m_gesture == Gesture::Zoom ? std::optional(time) : std::nullopt;
        if (m_gesture) {
            setFocus();
        }
        point(time);
    });
    connect(chart, &HistoryChart::wheeled, this,
            [this](Instant time, double notches) { zoomAbout(time, std::pow(zoomPerNotch, notches)); });
    return *chart;
}

void HistoryCharts::setSpan(Duration span)
{
    m_span = m_shownSpan = span;
    m_fitsSamples = false;
    zoomOut();
}

void HistoryCharts::fitWithin(Duration span)
{
    m_span = span;
    m_fitsSamples = true;
    zoomOut();
}

void HistoryCharts::zoomOut()
{
    m_zoom.reset();
    m_poller.restart();
}

void HistoryCharts::readPlans()
{
    m_readingPlans.start(PlanStore::readSaved(), [this](const Result<QList<GlobPlan>>& plans) {
        // The Capacity view and the findings report a plan file that cannot be read.
        m_plans = plans.value_or(QList<GlobPlan>());
        plot();
    });
}

std::optional<qint64> HistoryCharts::plannedMaximum() const
{
    const Plan plan = planFor(m_key, {}, m_plans);
    return m_patternsMaximum || !plan.contains(Figure::MaxMembers) ? m_patternsMaximum
                                                                   : std::llround(plan[Figure::MaxMembers]);
}

void HistoryCharts::setMeasures(const QList<Measure>& measures)
{
    if (std::exchange(m_measures, measures) == measures) {
        return;
    }
    for (HistoryChart* chart : std::as_const(m_charts)) {
        m_grid->removeWidget(chart);
        chart->setVisible(measures.contains(chart->measure()));
    }
    const int count = static_cast<int>(measures.size());
    const int downwardColumns = count > maxChartsInAColumn ? 2 : 1;
    const int columns = m_direction == QBoxLayout::LeftToRight ? count : downwardColumns;
    for (int index = 0; index < count; ++index) {
        HistoryChart& chart = chartOf(measures[index]);
        // The last chart takes the rest of its row.
        m_grid->addWidget(&chart, index / columns, index % columns, 1,
                          index + 1 == count ? columns - index % columns : 1);
        chart.show();
    }
    for (int line = 0; line < std::ssize(chartedMeasures); ++line) {
        m_grid->setColumnStretch(line, line < columns ? 1 : 0);
        m_grid->setRowStretch(line, line * columns < count ? 1 : 0);
    }
    m_grid->activate();
    plot();
}

void HistoryCharts::setSeries(const std::optional<QByteArray>& series)
{
    if (std::exchange(m_series, series) != series) {
        m_periods.clear();
        plot();
        zoomOut();
    }
}

void HistoryCharts::setOverlays(const QList<QByteArray>& keys)
{
    m_overlays = keys;
    m_poller.restart();
}

void HistoryCharts::setEmptyText(Measure measure, const QString& emptyText)
{
    m_emptyTexts[measure] = emptyText;
}

void HistoryCharts::allow(Gesture gesture)
{
    m_gesture = gesture;
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("History charts"));
    setAccessibleDescription(gesture == Gesture::Zoom
                                 ? tr("Plus and minus zoom, the arrow keys pan, Escape zooms out.")
                                 : tr("The arrow keys choose a moment, plus and minus zoom."));
}

void HistoryCharts::setMoment(std::optional<Instant> moment)
{
    m_pointers.moment = moment;
    showPointers();
}

std::pair<Instant, Instant> HistoryCharts::range() const
{
    const Instant now = m_session.clock.runningTime();
    return m_zoom.value_or(std::pair(now - m_span, now));
}

bool HistoryCharts::hasValuesOf(Measure measure) const
{
    const QList<Period> periods = shownPeriods();
    return std::ranges::any_of(periods, [&](const Period& period) { return period[measure].has_value(); });
}

QList<Sample> HistoryCharts::shownSamples() const
{
    QList<Sample> samples = m_series ? QList<Sample>() : m_history.samples();
    const std::pair<Instant, Instant> shown = range();
    samples.removeIf([&](const Sample& sample) {
        return sample.time < shown.first || (m_zoom && sample.time > shown.second);
    });
    return samples;
}

QList<Mark> HistoryCharts::shownMarks() const
{
    QList<Mark> marks = m_history.marks();
    const std::pair<Instant, Instant> shown = range();
    marks.removeIf(
        [&](const Mark& mark) { return mark.time < shown.first || (m_zoom && mark.time > shown.second); });
    return marks;
}

bool HistoryCharts::event(QEvent* event)
{
    const bool handled = QWidget::event(event);
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) {
        m_poller.setActive(event->type() == QEvent::Show);
    }
    if (event->type() == QEvent::Show) {
        readPlans();
    }
    if (event->type() == QEvent::Show || event->type() == QEvent::Resize ||
        event->type() == QEvent::StyleChange) {
        plot();
    }
    return handled;
}

void HistoryCharts::keyPressEvent(QKeyEvent* event)
{
    static const QMap<int, int> stepsByKey{{Qt::Key_Left, -1},
                                           {Qt::Key_Right, 1},
                                           {Qt::Key_PageUp, -stepsPerPage},
                                           {Qt::Key_PageDown, stepsPerPage},
                                           {Qt::Key_Home, -stepsToTheEnd},
                                           {Qt::Key_End, stepsToTheEnd}};
    const auto [from, to] = m_drawn;
    const int steps = stepsByKey.value(event->key());
    if (steps != 0 && m_gesture == Gesture::PickMoment) {
        emit stepped(steps);
    } else if (steps != 0) {
        const Duration shift = std::clamp(times(to - from, 0.1 * steps), -m_span, m_span);
        zoomTo(from + shift, to + shift);
    } else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal ||
               event->key() == Qt::Key_Minus) {
        zoomAbout(m_pointers.moment.value_or(from + (to - from) / 2),
                  event->key() == Qt::Key_Minus ? 1 / zoomPerNotch : zoomPerNotch);
    } else if (event->key() == Qt::Key_Escape) {
        zoomOut();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void HistoryCharts::plot()
{
    if (!isVisible()) {
        return;
    }
    const QList<Mark> marks = shownMarks();
    const auto [earliest, now] = range();
    Instant from = marks.isEmpty() ? now : std::min(now, marks.first().time);
    for (const QList<Period>& periods : std::as_const(m_periods)) {
        from = periods.isEmpty() ? from : std::min(from, std::max(periods.first().first, earliest));
    }
    if (m_fitsSamples && !m_zoom) {
        m_shownSpan = *std::ranges::lower_bound(chartSpans, std::min(now - from, m_span));
    }
    m_drawn = m_zoom.value_or(std::pair(now - m_shownSpan, now));
    for (const Measure measure : std::as_const(m_measures)) {
        chartOf(measure).setPlannedMaximum(measure == Measure::Members && !m_series ? plannedMaximum()
                                                                                    : std::nullopt);
        chartOf(measure).setTakesWheel(m_gesture.has_value());
        chartOf(measure).setEmptyText(m_emptyTexts.value(measure));
        chartOf(measure).setMemoryUnknownReason(m_session.permissions.memoryUnknownReason());
        chartOf(measure).plot(m_periods, marks, m_drawn.first, m_drawn.second);
    }
    showPointers();
}

void HistoryCharts::point(std::optional<Instant> time)
{
    const bool picks = m_isDragging && m_gesture == Gesture::PickMoment;
    m_pointers.crosshair = picks ? std::nullopt : time;
    showPointers();
    if (picks && time) {
        emit momentPicked(*time);
    }
}

void HistoryCharts::showPointers()
{
    for (HistoryChart* chart : std::as_const(m_charts)) {
        chart->setPointers(m_pointers);
    }
}

void HistoryCharts::endDrag(Instant time)
{
    m_isDragging = false;
    const std::optional<Instant> start = std::exchange(m_pointers.dragStart, std::nullopt);
    if (start && std::chrono::abs(time - *start) * clickWidthDivisor > m_drawn.second - m_drawn.first) {
        zoomTo(std::min(*start, time), std::max(*start, time));
    }
    showPointers();
}

void HistoryCharts::zoomAbout(Instant time, double factor)
{
    zoomTo(time - times(time - m_drawn.first, factor), time + times(m_drawn.second - time, factor));
}

void HistoryCharts::zoomTo(Instant from, Instant to)
{
    const Instant now = m_session.clock.runningTime();
    const Duration width = std::max(to - from, shortestZoom);
    if (width >= m_shownSpan) {
        zoomOut();
        return;
    }
    const Instant start = std::clamp(from, now - m_shownSpan, now - width);
    m_zoom = std::pair(start, start + width);
    plot();
    m_poller.restart();
}

} // namespace scoreline::views
