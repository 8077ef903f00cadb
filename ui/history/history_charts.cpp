#include "ui/history/history_charts.h"

#include "ui/charts/history_chart.h"

#include <QEvent>

namespace scoreline {
namespace {
constexpr std::chrono::seconds shortestSpan{30};
} // namespace

HistoryCharts::HistoryCharts(KeyHistory& history, const Clock& clock, QBoxLayout::Direction direction)
    : m_history(history),
      m_clock(clock), m_charts{new HistoryChart(Measure::Members), new HistoryChart(Measure::Bytes)}
{
    auto* layout = new QBoxLayout(direction, this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(10);
    for (HistoryChart* chart : std::as_const(m_charts)) {
        layout->addWidget(chart, 1);
    }
    connect(&history, &KeyHistory::changed, this, &HistoryCharts::plot);
}

void HistoryCharts::setSpan(Duration span)
{
    m_span = span;
    plot();
}

QList<Sample> HistoryCharts::shownSamples() const
{
    const QList<Sample>& samples = m_history.samples();
    const Instant from = m_clock.runningTime() - m_span;
    const auto first = std::partition_point(samples.begin(), samples.end(),
                                            [&](const Sample& sample) { return sample.time < from; });
    return samples.mid(first - samples.begin());
}

void HistoryCharts::setPlannedMaximum(std::optional<qint64> members)
{
    m_charts.first()->setPlannedMaximum(members);
}

QList<Mark> HistoryCharts::shownMarks() const
{
    QList<Mark> marks = m_history.marks();
    marks.removeIf([from = m_clock.runningTime() - m_span](const Mark& mark) { return mark.time < from; });
    return marks;
}

bool HistoryCharts::event(QEvent* event)
{
    const bool handled = QWidget::event(event);
    if (event->type() == QEvent::Show || event->type() == QEvent::Resize ||
        event->type() == QEvent::StyleChange) {
        plot();
    }
    return handled;
}

void HistoryCharts::plot()
{
    if (!isVisible()) {
        return;
    }
    const QList<Sample> samples = shownSamples();
    const Instant now = m_clock.runningTime();
    const QList<Mark> marks = shownMarks();
    const Instant from = std::min(
        {now, samples.isEmpty() ? now : samples.first().time, marks.isEmpty() ? now : marks.first().time});
    for (HistoryChart* chart : std::as_const(m_charts)) {
        chart->plot(samples, marks, from, std::max(now, from + shortestSpan));
    }
}

} // namespace scoreline
