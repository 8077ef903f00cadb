#include "ui/kit/charts/history_chart.h"

#include "models/history/value_axis.h"
#include "ui/kit/charts/chart_canvas.h"
#include "ui/kit/charts/chart_text.h"
#include "ui/kit/widgets/accessible_chart.h"
#include "ui/kit/widgets/controls.h"

#include <QMouseEvent>

namespace scoreline::inline kit {

using namespace history;

namespace {

constexpr int minPoints = 300;
constexpr int maxPoints = 2000;
/// A maximum far above the samples would flatten their line.
constexpr qint64 maxLimitToPeakRatio = 10;
constexpr double wheelNotch = 120;
/// The margins of the card and its heading, and the gap between title and value.
constexpr int headingPadding = 34;

QString chartName(Measure measure)
{
    constexpr std::array<const char*, allMeasures.size()> names{
        "members", "memory",  "overdue",    "lateness", "latency", "latency",  "reply",     "server",
        "server",  "waiting", "oldestWait", "active",   "failed",  "subjects", "throttled", "requests"};
    return QString::fromLatin1(names.at(static_cast<std::size_t>(measure))) + "Chart";
}

std::optional<qint64> latestOf(const QList<Period>& periods, Measure measure)
{
    const auto found = std::find_if(periods.rbegin(), periods.rend(),
                                    [&](const Period& period) { return period[measure].has_value(); });
    return found != periods.rend() ? std::optional((*found)[measure]->high) : std::nullopt;
}

bool comesNear(const QList<Period>& periods, Measure measure, std::optional<qint64> maximum)
{
    return maximum && std::ranges::any_of(periods, [&](const Period& period) {
               return period[measure] && period[measure]->high * maxLimitToPeakRatio >= *maximum;
           });
}

} // namespace

QString chartTitle(Measure measure)
{
    switch (measure) {
    case Measure::Members:
        return tr("Members");
    case Measure::Bytes:
        return tr("Memory");
    case Measure::Overdue:
        return tr("Overdue");
    case Measure::Lateness:
        return tr("Maximum lateness");
    case Measure::LatencyMedian:
    case Measure::LatencyP99:
        return tr("Round-trip latency");
    case Measure::ReplyBytes:
        return tr("Reply size, 100 members");
    case Measure::Waiting:
        return tr("Waiting");
    case Measure::OldestWait:
        return tr("Oldest wait");
    case Measure::Active:
        return tr("Active");
    case Measure::Subjects:
        return tr("Subjects");
    case Measure::Throttled:
        return tr("Throttled subjects");
    case Measure::Requests:
        return tr("Requests that count");
    case Measure::Failed:
        return tr("Failed");
    case Measure::ServerUsed:
    case Measure::ServerMax:
        break;
    }
    return tr("Server memory");
}

HistoryChart::HistoryChart(Measure measure)
    : m_measure(measure), m_title(plainLabel({})), m_latest(plainLabel({})),
      m_canvas(new ChartCanvas(measure))
{
    setObjectName(chartName(measure));
    setProperty("surface", "card");
    presentAsChart(*this,
                   [this] { return lineDescription(chartData().lines.value(0).stretches, m_measure); });
    setAccessibleName(chartTitle(measure));
    m_title->setFont(themeFont(Font::SmallStrong));
    m_latest->setFont(themeFont(Font::SmallStrong));
    m_latest->setAlignment(Qt::AlignRight);
    m_latest->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* heading = row({m_title, {m_latest, 1}});
    heading->setContentsMargins(8, 0, 8, 0);
    setLayout(column({heading, {m_canvas, 1}}, 0, {4, 9, 4, 3}));
    m_canvas->viewport()->installEventFilter(this);
}

void HistoryChart::plot(const QList<Sample>& samples, const QList<Mark>& marks, Instant from, Instant to)
{
    plot(QList<QList<Period>>{periodsOf(samples)}, marks, from, to);
}

void HistoryChart::plot(const QList<QList<Period>>& keys, const QList<Mark>& marks, Instant from, Instant to)
{
    const QList<Period> own = keys.value(0);
    const auto isEstimate = [](const QList<Period>& periods) {
        return std::ranges::any_of(periods, std::mem_fn(&Period::bytesAreEstimate));
    };
    const bool hasEstimates = m_measure == Measure::Bytes && std::ranges::any_of(keys, isEstimate);
    m_title->setText(hasEstimates ? tr("Memory (estimate)") : chartTitle(m_measure));
    const QString latest = latestText(own);
    const int room = width() - m_title->sizeHint().width() - headingPadding;
    m_latest->setText(m_latest->fontMetrics().elidedText(latest, Qt::ElideRight, room));
    m_latest->setToolTip(m_latest->text() == latest ? QString() : plainToolTip(latest));
    setAccessibleName(m_title->text() + ": " + latest);

    ChartData chartData{.from = from, .to = to, .lines = linesOf(keys), .marks = marks};
    QList<Stretch> toFit;
    for (const ChartLine& line : std::as_const(chartData.lines)) {
        toFit += line.stretches;
    }
    if (comesNear(own, m_measure, m_plannedMaximum)) {
        chartData.plannedMaximum = m_plannedMaximum;
        toFit.append(Stretch{{from, *m_plannedMaximum}});
    }
    chartData.ticks = valueTicks(toFit, m_measure, height() > 220 ? 4 : 2);
    m_canvas->plot(chartData);
}

QList<ChartLine> HistoryChart::linesOf(const QList<QList<Period>>& keys) const
{
    const QList<Period> own = keys.value(0);
    // More points than pixels only make the line thick and slow to paint.
    const int points = std::clamp(width(), minPoints, maxPoints);
    QList<ChartLine> lines{{keyColours.front(), seriesOf(own, m_measure, points)}};
    if (m_measure == Measure::LatencyMedian) {
        return lines << ChartLine{Colour::Muted, seriesOf(own, Measure::LatencyP99, points)};
    }
    if (m_measure == Measure::ServerUsed) {
        return comesNear(own, m_measure, latestOf(own, Measure::ServerMax))
                   ? lines << ChartLine{Colour::Muted, seriesOf(own, Measure::ServerMax, points)}
                   : lines;
    }
    for (qsizetype key = 1; key < keys.size() && key < std::ssize(keyColours); ++key) {
        lines.append({keyColours.at(static_cast<std::size_t>(key)), seriesOf(keys[key], m_measure, points)});
    }
    return lines;
}

QString HistoryChart::latestText(const QList<Period>& periods) const
{
    if (m_measure == Measure::Bytes && !periods.isEmpty() && !periods.last()[m_measure]) {
        return tr("unknown: %1").arg(m_memoryUnknownReason);
    }
    const std::optional<qint64> latest = latestOf(periods, m_measure);
    if (!latest) {
        return m_emptyText.isEmpty() ? tr("no samples") : m_emptyText;
    }
    QString text = measureText(m_measure, *latest);
    if (m_measure == Measure::LatencyMedian) {
        text =
            tr("%1, p99 %2")
                .arg(text, measureText(m_measure, latestOf(periods, Measure::LatencyP99).value_or(*latest)));
    }
    if (const std::optional<qint64> maximum = latestOf(periods, Measure::ServerMax);
        maximum && m_measure == Measure::ServerUsed) {
        text = tr("%1 of %2").arg(text, measureText(m_measure, *maximum));
    }
    // A thinned period stores its extremes, not its last value.
    const std::optional<Extremes>& last = periods.last()[m_measure];
    return last && last->low != last->high ? tr("up to %1").arg(text) : text;
}

void HistoryChart::setPointers(const ChartPointers& pointers)
{
    m_canvas->setPointers(pointers);
}

const ChartData& HistoryChart::chartData() const
{
    return m_canvas->chartData();
}

QString HistoryChart::readOut() const
{
    return m_canvas->readOut();
}

QWidget* HistoryChart::plotWidget() const
{
    return m_canvas->viewport();
}

bool HistoryChart::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto* pointer = dynamic_cast<QSinglePointEvent*>(event);
    const Instant time = pointer != nullptr ? m_canvas->timeAt(pointer->position().x()) : Instant();
    const bool isLeft = pointer != nullptr && pointer->button() == Qt::LeftButton;
    const auto* wheel = dynamic_cast<QWheelEvent*>(event);
    if (event->type() == QEvent::Leave) {
        emit pointed(std::nullopt);
        return false;
    }
    if (event->type() == QEvent::MouseMove) {
        emit pointed(time);
    } else if (event->type() == QEvent::MouseButtonPress && isLeft) {
        emit pressed(time);
    } else if (event->type() == QEvent::MouseButtonRelease && isLeft) {
        emit released(time);
    } else if (event->type() == QEvent::MouseButtonDblClick && isLeft) {
        emit doubleClicked();
    } else if (wheel != nullptr && m_takesWheel) {
        emit wheeled(time, wheel->angleDelta().y() / wheelNotch);
    } else {
        return false;
    }
    event->accept();
    return true;
}

} // namespace scoreline::inline kit
