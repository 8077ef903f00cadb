#include "ui/kit/charts/chart_canvas.h"

#include "models/base/values/time_text.h"
#include "models/history/value_axis.h"
#include "ui/kit/timeline/lane.h"
#include "ui/kit/widgets/controls.h"

#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QHelpEvent>
#include <QToolTip>

namespace scoreline::inline kit {

using namespace history;

namespace {

constexpr int tickSpacing = 95;
constexpr QMargins plotMargins{2, 14, 14, 0};
/// Stacked charts reserve the same width for value labels, so that their time axes line up.
constexpr double roomForValues = 54;
/// How many pixels from the crosshair a sample may be, and still be read out.
constexpr double pointerReach = 30;

QString labelOfMark(const QString& kind)
{
    if (kind == Mark::simulation) {
        return tr("← simulated");
    }
    return kind == Mark::encoding ? tr("new encoding") : tr("last %1").arg(kind);
}

Colour colourOfMark(const QString& kind)
{
    if (kind == Mark::simulation) {
        return Colour::Muted;
    }
    if (kind == Mark::restart) {
        return Colour::Danger;
    }
    if (kind == Mark::encoding) {
        return Colour::Lease;
    }
    return kind == Mark::sweep ? Colour::Warning : Colour::Good;
}

void setTicks(QCategoryAxis& axis, ScoreRange range, const QList<Tick>& ticks)
{
    for (const QString& label : axis.categoriesLabels()) {
        axis.remove(label);
    }
    axis.setRange(range.from, range.to);
    axis.setStartValue(range.from - range.width());
    for (Tick tick : ticks) {
        // The axis needs unique labels, and a time of day can occur twice.
        while (axis.categoriesLabels().contains(tick.label)) {
            tick.label += QChar(0x200B);
        }
        axis.append(tick.label, tick.score);
    }
    axis.setLabelsColor(themeColour(Colour::Muted));
    axis.setGridLineColor(themeColour(Colour::Line));
}

} // namespace

ChartCanvas::ChartCanvas(Measure measure)
    : m_measure(measure), m_time(new QCategoryAxis), m_value(new QCategoryAxis), m_series(*chart())
{
    setRenderHint(QPainter::Antialiasing);
    setFrameShape(QFrame::NoFrame);
    setStyleSheet("background: transparent");
    setFocusPolicy(Qt::NoFocus);
    setMouseTracking(true);
    setInteractive(false);
    setMinimumHeight(84);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins(plotMargins);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(m_time, Qt::AlignBottom);
    chart()->addAxis(m_value, Qt::AlignLeft);
    for (QCategoryAxis* axis : {m_time, m_value}) {
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setLabelsFont(themeFont(Font::Small));
        axis->setTruncateLabels(false);
        axis->setLineVisible(false);
    }
    m_time->setGridLineVisible(false);
    connect(chart(), &QChart::plotAreaChanged, this, [this] { m_series.updatePens(); });
}

void ChartCanvas::plot(const ChartData& chartData)
{
    m_chartData = chartData;
    const ScoreRange span{ScoreCodec().scoreOf(chartData.from), ScoreCodec().scoreOf(chartData.to)};
    const int plotWidth = std::max(width() - 60, 0);
    QList<Tick> times;
    // The round step for one or two ticks can miss the range altogether. That for four cannot.
    for (int extraTicks = 1; times.isEmpty() && extraTicks <= 4; ++extraTicks) {
        times = axisTicks(span, ScoreCodec(), plotWidth / tickSpacing + extraTicks);
        // Qt Charts would cut off a label that reaches past the right edge.
        times.removeIf([&](const Tick& tick) {
            return (span.to - tick.score) / span.width() * plotWidth + plotMargins.right() <
                   labelWidth(tick.label) / 2;
        });
    }
    // Before the axes are set, because a new series changes their ranges.
    m_series.show(chartData.lines);
    setTicks(*m_time, span, times);
    setTicks(*m_value, {chartData.ticks.first().score, chartData.ticks.last().score}, chartData.ticks);
    double widest = 0;
    for (const Tick& tick : chartData.ticks) {
        widest = std::max(widest, labelWidth(tick.label, Font::Small));
    }
    chart()->setMargins(plotMargins + QMargins(qRound(std::max(roomForValues - widest, 0.0)), 0, 0, 0));
    m_series.updatePens();
    viewport()->update();
}

void ChartCanvas::setPointers(const ChartPointers& pointers)
{
    m_pointers = pointers;
    viewport()->update();
}

Instant ChartCanvas::timeAt(double x) const
{
    const QRectF plot = chart()->plotArea();
    const double share = std::clamp((x - plot.left()) / std::max(plot.width(), 1.0), 0.0, 1.0);
    return m_chartData.from +
           std::chrono::duration_cast<Duration>((m_chartData.to - m_chartData.from) * share);
}

QString ChartCanvas::readOut() const
{
    QStringList parts;
    std::optional<Instant> time;
    for (const ChartLine& line : m_chartData.lines) {
        if (const std::optional<SeriesPoint> point = pointAtCrosshair(line)) {
            parts.append(measureText(m_measure, point->value));
            time = time.value_or(point->time);
        }
    }
    const bool spansDays = m_chartData.to - m_chartData.from > std::chrono::hours(20);
    return time ? parts.join(" / ") + " · " + (spansDays ? toDateTime(*time).toString("MMM d ") : QString()) +
                      zonedTimeText(*time)
                : QString();
}

/// Gaps and marks lie behind the lines, so that their labels cannot hide them.
void ChartCanvas::drawBackground(QPainter* painter, const QRectF& /*exposed*/)
{
    const QRectF plot = chart()->plotArea();
    const ChartLine line = m_chartData.lines.value(0);
    painter->save();
    painter->setClipRect(plot);
    painter->setRenderHint(QPainter::Antialiasing, false);
    painter->setPen(Qt::NoPen);
    painter->setBrush(themeColour(line.colour, 0.12));
    // The tint under the first line has one point per pixel, because filling a jagged edge is slow.
    for (const Stretch& stretch : line.stretches) {
        QPolygonF area{{m_series.placeOf(stretch.first()).x(), plot.bottom()}};
        for (const SeriesPoint& point : stretch) {
            if (const QPointF place = m_series.placeOf(point);
                area.size() == 1 || place.x() >= area.last().x() + 1) {
                area.append(place);
            }
        }
        area.append({area.last().x(), plot.bottom()});
        painter->drawPolygon(area);
    }
    painter->restore();
    for (qsizetype next = 1; next < line.stretches.size(); ++next) {
        paintGap(*painter, m_series.placeOf(line.stretches[next - 1].last()).x(),
                 m_series.placeOf(line.stretches[next].first()).x());
    }
    paintMarks(*painter);
}

void ChartCanvas::drawForeground(QPainter* painter, const QRectF& /*exposed*/)
{
    m_series.paintDots(*painter);
    paintPlannedMaximum(*painter);
    paintPointers(*painter);
}

bool ChartCanvas::viewportEvent(QEvent* event)
{
    if (const auto* help = dynamic_cast<QHelpEvent*>(event)) {
        QToolTip::showText(help->globalPos(), plainToolTip(markTextAt(help->x())), this);
        return true;
    }
    return QChartView::viewportEvent(event);
}

void ChartCanvas::paintPointers(QPainter& painter) const
{
    const QRectF plot = chart()->plotArea();
    // A pill stays clear of the value axis's labels.
    const QRectF whole = QRectF(viewport()->rect()).adjusted(plot.left() - 1, 0, 0, 0);
    const auto xOf = [this](Instant time) { return m_series.placeOf({time, 0}).x(); };
    if (m_pointers.dragStart && m_pointers.crosshair) {
        const QRectF band(QPointF(xOf(*m_pointers.dragStart), plot.top()),
                          QPointF(xOf(*m_pointers.crosshair), plot.bottom()));
        painter.fillRect(band.normalized(), themeColour(Colour::Accent, 0.14));
    }
    if (m_pointers.moment && *m_pointers.moment >= m_chartData.from && *m_pointers.moment <= m_chartData.to) {
        const double x = xOf(*m_pointers.moment);
        painter.fillRect(QRectF(x - 1, plot.top(), 2, plot.height()), themeColour(Colour::Lease));
        drawPill(painter, {x, plot.top()}, tr("then"), Colour::Lease, whole);
    }
    if (m_pointers.crosshair) {
        const double x = xOf(*m_pointers.crosshair);
        painter.fillRect(QRectF(x - 0.5, plot.top(), 1, plot.height()), themeColour(Colour::Muted, 0.7));
        for (const ChartLine& line : m_chartData.lines) {
            if (const std::optional<SeriesPoint> point = pointAtCrosshair(line)) {
                drawDot(painter, m_series.placeOf(*point), 4, themeColour(line.colour));
            }
        }
        if (const QString text = readOut(); !text.isEmpty()) {
            drawPill(painter, {x, plot.top()}, text, Colour::Muted, whole);
        }
    }
}

/// Labels the last mark of each kind. Earlier ones are short ticks, so that they do not hide the line.
void ChartCanvas::paintMarks(QPainter& painter) const
{
    const QRectF plot = chart()->plotArea();
    QList<Mark> named;
    for (const Mark& mark : QList<Mark>(m_chartData.marks.rbegin(), m_chartData.marks.rend())) {
        const bool isLast = std::ranges::count(named, mark.kind, &Mark::kind) == 0;
        const double height = isLast ? plot.height() : 7;
        painter.fillRect(
            QRectF(m_series.placeOf({mark.time, 0}).x() - 0.6, plot.bottom() - height, 1.2, height),
            themeColour(colourOfMark(mark.kind)));
        if (isLast) {
            named.append(mark);
        }
    }
    QRectF box(0, plot.bottom() - 22, 0, 14);
    for (const Mark& mark : std::as_const(named)) {
        const QString label = labelOfMark(mark.kind);
        const double x = m_series.placeOf({mark.time, 0}).x();
        box.setWidth(labelWidth(label) + 4);
        box.moveLeft(x - plot.left() > box.width() + 4 ? x - box.width() - 2 : x + 2);
        if (box.right() <= width()) {
            painter.fillRect(box, themeColour(Colour::Panel, 0.8));
            drawLabel(painter, box.center(), Qt::AlignHCenter, label, colourOfMark(mark.kind));
            box.translate(0, -box.height());
        }
    }
}

void ChartCanvas::paintPlannedMaximum(QPainter& painter) const
{
    if (m_chartData.plannedMaximum) {
        const QRectF plot = chart()->plotArea();
        const double y = m_series.placeOf({m_chartData.from, *m_chartData.plannedMaximum}).y();
        painter.setPen(QPen(themeColour(Colour::Danger), 1, Qt::DashLine));
        painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y));
        drawLabel(painter, {plot.left() + 4, y - 8}, Qt::AlignLeft, tr("planned maximum"), Colour::Danger);
    }
}

QString ChartCanvas::markTextAt(double x) const
{
    QString text;
    double distance = 6;
    for (const Mark& mark : m_chartData.marks) {
        if (const double away = std::abs(m_series.placeOf({mark.time, 0}).x() - x); away < distance) {
            distance = away;
            text = tr("%1, %2: %3").arg(zonedTimeText(mark.time), mark.kind, mark.text);
        }
    }
    return text;
}

void ChartCanvas::paintGap(QPainter& painter, double left, double right) const
{
    QRectF gap = chart()->plotArea();
    gap.setLeft(left);
    gap.setRight(right);
    const QString label = tr("no samples");
    // At the top, because the mark of a restart usually lies in a gap, and is named at the bottom.
    QRectF box(0, 0, labelWidth(label) + 6, 14);
    box.moveCenter({gap.center().x(), gap.top() + 16});
    const bool hasRoom = gap.width() > box.width();
    if (hasRoom) {
        painter.fillRect(box, themeColour(Colour::Panel));
    }
    painter.fillRect(gap, themeColour(Colour::Faint, 0.16));
    if (hasRoom) {
        drawLabel(painter, box.center(), Qt::AlignHCenter, label, Colour::Muted);
    }
}

std::optional<SeriesPoint> ChartCanvas::pointAtCrosshair(const ChartLine& line) const
{
    std::optional<SeriesPoint> nearest;
    auto distance = std::chrono::duration_cast<Duration>(
        (m_chartData.to - m_chartData.from) * (pointerReach / std::max(chart()->plotArea().width(), 1.0)));
    for (const Stretch& stretch : m_pointers.crosshair ? line.stretches : QList<Stretch>()) {
        for (const SeriesPoint& point : stretch) {
            const Duration away = std::chrono::abs(point.time - *m_pointers.crosshair);
            if (away < distance && point.time >= m_chartData.from && point.time <= m_chartData.to) {
                distance = away;
                nearest = point;
            }
        }
    }
    return nearest;
}

} // namespace scoreline::inline kit
