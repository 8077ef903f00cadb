#include "ui/views/capacity/forecast_chart.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/history/value_axis.h"
#include "ui/kit/charts/chart_text.h"
#include "ui/kit/timeline/lane.h"
#include "ui/kit/widgets/accessible_chart.h"

#include <cmath>

namespace scoreline::views {

using namespace history;
using namespace health;

namespace {

constexpr qsizetype maxPoints = 1200;
/// A planned maximum above this multiple of the samples would flatten their line.
constexpr double maxPlanToPeakRatio = 10;

} // namespace

ForecastChart::ForecastChart()
{
    setObjectName("forecastChart");
    setProperty("surface", "card");
    presentAsChart(*this, [this] { return accessibleText(); });
    setAccessibleName(tr("Members over time, with the plan and the forecast"));
    setMinimumHeight(150);
}

void ForecastChart::clear()
{
    m_stretches.clear();
    m_forecast.clear();
    update();
}

void ForecastChart::plot(const QList<Sample>& samples, const Assessment& assessment,
                         std::optional<Instant> lastSweep)
{
    m_lastSweep = lastSweep;
    m_isCollecting = samples.size() < minSamplesForGrowth;
    const Forecast& forecast = assessment.forecast;
    const SeriesPoint now{assessment.latest.time, assessment.latest.members};
    const Duration lookBack = std::max<Duration>(forecast.growth ? 3 * forecast.growth->observed : 0s, 1h);
    const QList<Sample> shown(std::ranges::lower_bound(samples, now.time - lookBack, {}, &Sample::time),
                              samples.end());
    m_stretches = seriesOf(shown, Measure::Members, maxPoints);
    m_from = std::min(shown.first().time, now.time - 1min);
    m_to = now.time;
    m_planned = assessment.plan.contains(Figure::MaxMembers)
                    ? std::optional(assessment.plan[Figure::MaxMembers])
                    : std::nullopt;
    m_planReachedAt = forecast.untilPlan ? std::optional(now.time + *forecast.untilPlan) : std::nullopt;
    m_forecast.clear();
    if (forecast.growth && forecast.growth->isSteady) {
        const Duration past = now.time - m_from;
        const double rate = forecast.growth->membersPerSecond;
        Duration ahead = std::clamp(forecast.untilPlan.value_or(0s) * 9 / 8, past / 3, past * 15);
        m_to += ahead;
        if (rate < 0) {
            ahead = std::min(ahead, durationOf(static_cast<double>(now.value) / -rate));
        }
        m_forecast = {now, {now.time + ahead, now.value + std::llround(rate * secondsOf(ahead))}};
    }
    Stretch extremes = m_forecast;
    const qint64 highest = std::ranges::max_element(shown, {}, &Sample::members)->members;
    if (m_planned && *m_planned <= maxPlanToPeakRatio * static_cast<double>(highest)) {
        extremes.append({now.time, std::llround(*m_planned)});
    }
    m_levels.clear();
    for (const Tick& tick : valueTicks(m_stretches + QList<Stretch>{extremes}, Measure::Members, 3)) {
        m_levels.append({tick.score, tick.label});
    }
    update();
}

QString ForecastChart::accessibleText() const
{
    QStringList sentences{lineDescription(m_stretches, Measure::Members)};
    if (!m_forecast.isEmpty()) {
        sentences.append(tr("The forecast is %1 in %2.")
                             .arg(countText(m_forecast.last().value),
                                  durationText(m_forecast.last().time - m_forecast.first().time)));
    }
    if (m_planned && !m_stretches.isEmpty()) {
        sentences.append(tr("The planned maximum is %1.").arg(figureText(Figure::MaxMembers, *m_planned)));
    }
    return sentences.join(u' ');
}

QRectF ForecastChart::plotArea() const
{
    return QRectF(rect()).adjusted(labelWidth(m_levels.last().second) + 22, 36, -16, -26);
}

QPointF ForecastChart::placeOf(Instant time, double members) const
{
    const QRectF area = plotArea();
    return {area.left() + (area.width() * secondsOf(time - m_from) / secondsOf(m_to - m_from)),
            area.bottom() - (area.height() * members / m_levels.last().first)};
}

void ForecastChart::paintEvent(QPaintEvent* event)
{
    QFrame::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    drawLabel(painter, {12, 17}, Qt::AlignLeft, withZone(tr("Members over time")), Colour::Text,
              Font::SmallStrong);
    if (m_stretches.isEmpty()) {
        drawLabel(painter, QRectF(rect()).center(), Qt::AlignHCenter, tr("No sample yet"), Colour::Muted);
        return;
    }
    drawLabel(painter, {width() - 12.0, 17}, Qt::AlignRight, countText(m_stretches.last().last().value),
              Colour::Text, Font::SmallStrong);
    drawAxes(painter);
    drawSamples(painter);
    drawLastSweep(painter);
    drawPlanAndForecast(painter);
    if (m_isCollecting) {
        drawLabel(painter, {plotArea().center().x(), plotArea().bottom() - 14}, Qt::AlignHCenter,
                  tr("Sampling while the key is open. A forecast needs a minute."), Colour::Muted);
    }
}

void ForecastChart::drawLastSweep(QPainter& painter) const
{
    if (!m_lastSweep || *m_lastSweep < m_from || *m_lastSweep > m_to) {
        return;
    }
    const QRectF area = plotArea();
    const double x = placeOf(*m_lastSweep, 0).x();
    const bool isLeft = x > area.center().x();
    painter.fillRect(QRectF(std::round(x), area.center().y(), 1, area.height() / 2),
                     themeColour(Colour::Warning));
    drawLabel(painter, {x + (isLeft ? -5 : 6), area.center().y() + 9},
              isLeft ? Qt::AlignRight : Qt::AlignLeft, tr("last sweep"), Colour::Warning);
}

void ForecastChart::drawAxes(QPainter& painter) const
{
    const QRectF area = plotArea();
    for (const auto& [members, label] : m_levels) {
        const double y = placeOf(m_from, members).y();
        painter.fillRect(QRectF(area.left(), std::round(y), area.width(), 1), themeColour(Colour::Line));
        drawLabel(painter, {area.left() - 8, y}, Qt::AlignRight, label, Colour::Muted);
    }
    const ScoreCodec codec(Unit::Seconds);
    const ScoreRange range{codec.scoreOf(m_from), codec.scoreOf(m_to)};
    for (const Tick& tick : axisTicks(range, codec, std::max(static_cast<int>(area.width() / 110), 2))) {
        const double x = area.left() + (area.width() * (tick.score - range.from) / range.width());
        if (x >= area.left() && x + (labelWidth(tick.label) / 2) < width() - 4) {
            drawLabel(painter, {x, area.bottom() + 13}, Qt::AlignHCenter, tick.label, Colour::Muted);
        }
    }
}

void ForecastChart::drawSamples(QPainter& painter) const
{
    const QRectF area = plotArea();
    std::optional<double> lastX;
    for (const Stretch& stretch : m_stretches) {
        QPolygonF line;
        for (const SeriesPoint& point : stretch) {
            line << placeOf(point.time, static_cast<double>(point.value));
        }
        if (lastX) {
            const QRectF gap(QPointF(*lastX, area.top()), QPointF(line.first().x(), area.bottom()));
            painter.fillRect(gap, themeColour(Colour::Faint, 0.16));
            if (const QString label = tr("no samples"); labelWidth(label) < gap.width()) {
                drawLabel(painter, {gap.center().x(), gap.bottom() - 11}, Qt::AlignHCenter, label,
                          Colour::Muted);
            }
        }
        lastX = line.last().x();
        painter.setPen(QPen(themeColour(Colour::Accent), 2));
        painter.drawPolyline(line);
        if (line.size() == 1) {
            drawDot(painter, line.first(), 2.5, themeColour(Colour::Accent));
        }
    }
}

void ForecastChart::drawPlanAndForecast(QPainter& painter) const
{
    const QRectF area = plotArea();
    if (!m_forecast.isEmpty()) {
        const QPointF start = placeOf(m_forecast.first().time, static_cast<double>(m_forecast.first().value));
        painter.fillRect(QRectF(QPointF(start.x(), area.top()), area.bottomRight()),
                         themeColour(Colour::Accent, 0.06));
        drawLabel(painter, {start.x() + 6, area.bottom() - 11}, Qt::AlignLeft, tr("forecast"), Colour::Muted);
        painter.setPen(QPen(themeColour(Colour::Accent), 2, Qt::DashLine, Qt::FlatCap));
        painter.drawLine(start,
                         placeOf(m_forecast.last().time, static_cast<double>(m_forecast.last().value)));
    }
    if (!m_planned) {
        return;
    }
    const QString planned = figureText(Figure::MaxMembers, *m_planned);
    if (*m_planned > m_levels.last().first) {
        drawLabel(painter, {area.left() + 4, area.top() + 10}, Qt::AlignLeft,
                  tr("planned maximum %1, above the chart").arg(planned), Colour::Muted);
        return;
    }
    const double y = placeOf(m_from, *m_planned).y();
    painter.setPen(QPen(themeColour(Colour::Danger), 1, Qt::DashLine));
    painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
    drawLabel(painter, {area.left() + 4, y - 8}, Qt::AlignLeft, tr("planned maximum %1").arg(planned),
              Colour::Danger);
    if (m_planReachedAt && *m_planReachedAt <= m_to) {
        drawDot(painter, placeOf(*m_planReachedAt, *m_planned), 4, themeColour(Colour::Danger));
    }
}

} // namespace scoreline::views
