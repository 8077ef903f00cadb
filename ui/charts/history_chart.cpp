#include "ui/charts/history_chart.h"

#include "models/core/number_text.h"
#include "models/core/time_text.h"
#include "models/history/value_axis.h"
#include "ui/timeline/lane.h"
#include "ui/widgets/controls.h"

#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMouseEvent>
#include <QSet>
#include <QToolTip>

namespace scoreline {
namespace {

constexpr qsizetype mostPoints = 2000;
/// Each line is a graphics item. Earlier stretches than these are drawn as dots.
constexpr qsizetype mostLines = 60;
constexpr int tickSpacing = 95;
/// A planned maximum far above the samples would flatten their line.
constexpr qint64 farthestMaximum = 10;

double millisecondsOf(Instant time)
{
    return ScoreCodec().scoreOf(time);
}

void setTicks(QCategoryAxis& axis, ScoreRange range, const QList<Tick>& ticks)
{
    for (const QString& label : axis.categoriesLabels()) {
        axis.remove(label);
    }
    axis.setRange(range.from, range.to);
    axis.setStartValue(range.from - range.width());
    for (Tick tick : ticks) {
        // The axis tells its categories apart by their labels, and a time of day can come twice.
        while (axis.categoriesLabels().contains(tick.label)) {
            tick.label += QChar(0x200B);
        }
        axis.append(tick.label, tick.score);
    }
    axis.setLabelsColor(ink(Ink::Muted));
    axis.setGridLineColor(ink(Ink::Line));
}

} // namespace

/// The plot, with the gaps shaded and a read-out under the pointer.
class ChartCanvas : public QChartView {
public:
    explicit ChartCanvas(std::function<QString(qint64)> valueText) : m_valueText(std::move(valueText))
    {
        setRenderHint(QPainter::Antialiasing);
        setFrameShape(QFrame::NoFrame);
        setStyleSheet("background: transparent");
        setFocusPolicy(Qt::NoFocus);
        setMouseTracking(true);
        setMinimumHeight(90);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        chart()->legend()->hide();
        chart()->setBackgroundVisible(false);
        chart()->setMargins({2, 14, 14, 0});
        chart()->layout()->setContentsMargins(0, 0, 0, 0);
        chart()->addAxis(m_time, Qt::AlignBottom);
        chart()->addAxis(m_value, Qt::AlignLeft);
        for (QCategoryAxis* axis : {m_time, m_value}) {
            axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
            axis->setLabelsFont(face(Face::Small));
            axis->setTruncateLabels(false);
            axis->setLineVisible(false);
        }
        m_time->setGridLineVisible(false);
    }

    void plot(const QList<Stretch>& stretches, ScoreRange span, const QList<Tick>& valueTicks)
    {
        m_stretches = stretches;
        setTicks(*m_time, span, axisTicks(span, ScoreCodec(), std::max(width() - 70, 0) / tickSpacing));
        setTicks(*m_value, {valueTicks.first().score, valueTicks.last().score}, valueTicks);
        const qsizetype lineCount = std::min(stretches.size(), mostLines);
        while (m_lines.size() < lineCount) {
            m_lines.append(new QLineSeries);
            chart()->addSeries(m_lines.last());
            m_lines.last()->attachAxis(m_time);
            m_lines.last()->attachAxis(m_value);
        }
        for (qsizetype index = 0; index < m_lines.size(); ++index) {
            QList<QPointF> points;
            for (const SeriesPoint& point :
                 index < lineCount ? stretches[stretches.size() - lineCount + index] : Stretch()) {
                points.append({millisecondsOf(point.time), static_cast<double>(point.value)});
            }
            m_lines[index]->setPen(QPen(ink(Ink::Accent), 2));
            m_lines[index]->replace(points);
        }
        viewport()->update();
    }

    void annotate(const QList<Mark>& marks, std::optional<qint64> plannedMaximum)
    {
        m_marks = marks;
        m_plannedMaximum = plannedMaximum;
    }

    [[nodiscard]] const QList<QLineSeries*>& lines() const { return m_lines; }
    [[nodiscard]] const QList<Mark>& marks() const { return m_marks; }

protected:
    void drawForeground(QPainter* painter, const QRectF& /*exposed*/) override
    {
        const QRectF plot = chart()->plotArea();
        for (qsizetype index = 0; index < m_stretches.size(); ++index) {
            const Stretch& stretch = m_stretches[index];
            const bool hasLine = stretch.size() > 1 && index >= m_stretches.size() - mostLines;
            for (const SeriesPoint& point : hasLine ? Stretch() : stretch) {
                drawDot(*painter, placeOf(point), 2.5, ink(Ink::Accent));
            }
            if (index > 0) {
                paintGap(*painter, placeOf(m_stretches[index - 1].last()).x(), placeOf(stretch.first()).x());
            }
        }
        paintMarks(*painter);
        paintPlannedMaximum(*painter);
        if (const std::optional<SeriesPoint> point = pointUnderPointer()) {
            const QPointF place = placeOf(*point);
            painter->fillRect(QRectF(place.x() - 0.5, plot.top(), 1, plot.height()), ink(Ink::Muted, 0.7));
            drawDot(*painter, place, 4, ink(Ink::Accent));
            drawPill(*painter, {place.x(), plot.top()},
                     m_valueText(point->value) + " · " + zonedTimeText(point->time), Ink::Muted,
                     QRectF(viewport()->rect()));
        }
    }

    bool viewportEvent(QEvent* event) override
    {
        if (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave) {
            const auto* move = dynamic_cast<QMouseEvent*>(event);
            m_pointerX = move != nullptr ? std::optional(move->position().x()) : std::nullopt;
            viewport()->update();
        }
        if (const auto* help = dynamic_cast<QHelpEvent*>(event)) {
            QToolTip::showText(help->globalPos(), plainToolTip(markTextAt(help->x())), this);
            return true;
        }
        return QChartView::viewportEvent(event);
    }

private:
    [[nodiscard]] QPointF placeOf(const SeriesPoint& point) const
    {
        return chart()->mapToPosition({millisecondsOf(point.time), static_cast<double>(point.value)});
    }

    /// The last mark of each kind is named. Earlier ones are short, so that many do not hide the line.
    void paintMarks(QPainter& painter) const
    {
        const QRectF plot = chart()->plotArea();
        QSet<QString> named;
        for (const Mark& mark : QList<Mark>(m_marks.rbegin(), m_marks.rend())) {
            const Ink colour = mark.kind == Mark::sweep ? Ink::Warning : Ink::Good;
            const bool isLast = !named.contains(mark.kind);
            const double x = placeOf({mark.time, 0}).x();
            const double height = isLast ? plot.height() : 7;
            painter.fillRect(QRectF(x - 0.6, plot.bottom() - height, 1.2, height), ink(colour));
            if (isLast) {
                const QString label = HistoryChart::tr("last %1").arg(mark.kind);
                const bool fitsLeft = x - plot.left() > labelWidth(label) + 8;
                const double y = plot.bottom() - 15 - 13 * static_cast<double>(named.size());
                drawLabel(painter, {x + (fitsLeft ? -4 : 4), y}, fitsLeft ? Qt::AlignRight : Qt::AlignLeft,
                          label, colour);
                named.insert(mark.kind);
            }
        }
    }

    void paintPlannedMaximum(QPainter& painter) const
    {
        if (m_plannedMaximum) {
            const QRectF plot = chart()->plotArea();
            const double y =
                chart()->mapToPosition({m_time->min(), static_cast<double>(*m_plannedMaximum)}).y();
            painter.setPen(QPen(ink(Ink::Danger), 1, Qt::DashLine));
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y));
            drawLabel(painter, {plot.left() + 4, y - 8}, Qt::AlignLeft, HistoryChart::tr("planned maximum"),
                      Ink::Danger);
        }
    }

    [[nodiscard]] QString markTextAt(double x) const
    {
        QString text;
        double distance = 6;
        for (const Mark& mark : m_marks) {
            if (const double away = std::abs(placeOf({mark.time, 0}).x() - x); away < distance) {
                distance = away;
                text = HistoryChart::tr("%1, %2: %3").arg(zonedTimeText(mark.time), mark.kind, mark.text);
            }
        }
        return text;
    }

    void paintGap(QPainter& painter, double left, double right) const
    {
        QRectF gap = chart()->plotArea();
        gap.setLeft(left);
        gap.setRight(right);
        painter.fillRect(gap, ink(Ink::Faint, 0.16));
        const QString label = HistoryChart::tr("no samples");
        if (gap.width() > labelWidth(label) + 6) {
            drawLabel(painter, {gap.center().x(), gap.bottom() - 11}, Qt::AlignHCenter, label, Ink::Muted);
        }
    }

    [[nodiscard]] std::optional<SeriesPoint> pointUnderPointer() const
    {
        std::optional<SeriesPoint> nearest;
        double distance = 30;
        for (const Stretch& stretch : m_pointerX ? m_stretches : QList<Stretch>()) {
            for (const SeriesPoint& point : stretch) {
                if (const double away = std::abs(placeOf(point).x() - *m_pointerX); away < distance) {
                    distance = away;
                    nearest = point;
                }
            }
        }
        return nearest;
    }

    std::function<QString(qint64)> m_valueText;
    QCategoryAxis* m_time = new QCategoryAxis;
    QCategoryAxis* m_value = new QCategoryAxis;
    QList<QLineSeries*> m_lines;
    QList<Stretch> m_stretches;
    QList<Mark> m_marks;
    std::optional<qint64> m_plannedMaximum;
    std::optional<double> m_pointerX;
};

HistoryChart::HistoryChart(Measure measure)
    : m_measure(measure), m_title(plainLabel({})), m_latest(plainLabel({})),
      m_canvas(new ChartCanvas([measure](qint64 value) { return measureText(measure, value); }))
{
    setObjectName(measure == Measure::Members ? "membersChart" : "memoryChart");
    setProperty("surface", "card");
    m_title->setFont(face(Face::SmallStrong));
    m_latest->setFont(face(Face::SmallStrong));
    QHBoxLayout* heading = row({m_title, nullptr, m_latest});
    heading->setContentsMargins(8, 0, 8, 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 9, 4, 3);
    layout->setSpacing(0);
    layout->addLayout(heading);
    layout->addWidget(m_canvas, 1);
}

void HistoryChart::plot(const QList<Sample>& samples, const QList<Mark>& marks, Instant from, Instant to)
{
    const QList<Stretch> stretches = seriesOf(samples, m_measure, mostPoints);
    const bool isMemory = m_measure == Measure::Bytes;
    const bool isEstimate = isMemory && !samples.isEmpty() && samples.last().bytesAreEstimate();
    const QString memoryTitle = isEstimate ? tr("Memory (estimate)") : tr("Memory");
    m_title->setText(isMemory ? memoryTitle : tr("Members"));
    if (isMemory && !samples.isEmpty() && !samples.last().bytes) {
        m_latest->setText(tr("unknown: needs +memory|usage"));
    } else {
        m_latest->setText(stretches.isEmpty() ? tr("no samples")
                                              : measureText(m_measure, stretches.last().last().value));
    }
    setAccessibleName(m_title->text() + ": " + m_latest->text());
    const bool showsMaximum =
        m_plannedMaximum && std::any_of(samples.begin(), samples.end(), [this](const Sample& sample) {
            return sample.members * farthestMaximum >= *m_plannedMaximum;
        });
    QList<Stretch> toFit = stretches;
    if (showsMaximum) {
        toFit.append(Stretch{{from, *m_plannedMaximum}});
    }
    m_canvas->annotate(marks, showsMaximum ? m_plannedMaximum : std::nullopt);
    m_canvas->plot(stretches, {millisecondsOf(from), millisecondsOf(to)},
                   valueTicks(toFit, m_measure, height() > 220 ? 4 : 2));
}

const QList<Mark>& HistoryChart::marks() const
{
    return m_canvas->marks();
}

QList<QList<QPointF>> HistoryChart::lines() const
{
    QList<QList<QPointF>> drawn;
    for (const QLineSeries* line : m_canvas->lines()) {
        if (line->count() > 0) {
            drawn.append(line->points());
        }
    }
    return drawn;
}

} // namespace scoreline
