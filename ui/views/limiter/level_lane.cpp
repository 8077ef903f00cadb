#include "ui/views/limiter/level_lane.h"

#include "models/base/values/number_text.h"
#include "models/limiters/subjects/quota_text.h"
#include "ui/views/limiter/limiter_marks.h"

#include <QPainterPath>

#include <cmath>

namespace scoreline::views {

using namespace limiters;

namespace {

/// One frame of a LevelLane.
class LevelPainter {
public:
    LevelPainter(QPainter& painter, const LaneFrame& frame, const LimiterTrace& trace)
        : m_painter(painter), m_frame(frame), m_quota(*trace.quota()),
          m_showsTokens(hasBurst(m_quota.algorithm) && m_quota.capacity),
          m_highest(
              static_cast<double>(std::max<qint64>({m_quota.capacity.value_or(1), m_quota.previousCount})))
    {
        for (const QList<CurvePoint>& line : trace.levels() + QList<QList<CurvePoint>>{m_quota.curve}) {
            for (const CurvePoint& point : line) {
                m_highest = std::max(m_highest, point.at >= frame.scale.range.from ? point.used : 0);
            }
        }
    }

    /// A counter says only how many requests its window has had, and not when.
    void paintWindow(double from, double to, qint64 count, const QString& name, double opacity) const
    {
        const QRectF band(QPointF(xOf(from), m_frame.area.top()), QPointF(xOf(to), m_frame.area.bottom()));
        m_painter.fillRect(band, themeColour(Colour::Accent, opacity / 3));
        QRectF counted = band;
        counted.setCoords(band.left(), yOf(static_cast<double>(count)),
                          std::min(band.right(), xOf(m_quota.now)), yOf(0));
        m_painter.fillRect(counted, themeColour(Colour::Accent, opacity));
        const QRectF shown = counted.intersected(m_frame.area);
        const QString text = name.arg(countText(count));
        if (labelWidth(text, Font::SmallStrong) + 16 < shown.width()) {
            drawLabel(m_painter, {shown.left() + 8, std::min(counted.top() + 13, yOf(0) - 10)}, Qt::AlignLeft,
                      text, Colour::Accent, Font::SmallStrong);
        }
    }

    void paintLimit() const
    {
        if (!m_quota.capacity) {
            return;
        }
        const double y = yOf(static_cast<double>(*m_quota.capacity));
        m_painter.setPen(QPen(themeColour(Colour::Danger, 0.75), 1, Qt::DashLine));
        m_painter.drawLine(QLineF(m_frame.area.left(), y, m_frame.area.right(), y));
        if (m_showsTokens) {
            m_painter.setPen(QPen(themeColour(Colour::Faint), 1, Qt::DashLine));
            m_painter.drawLine(QLineF(m_frame.area.left(), yOf(0), m_frame.area.right(), yOf(0)));
            drawLabel(m_painter, {m_frame.area.left() + 8, yOf(0) + 11}, Qt::AlignLeft,
                      tr("full: %1").arg(countText(*m_quota.capacity)), Colour::Muted);
        }
    }

    void paintLine(const QList<CurvePoint>& points, bool isForecast) const
    {
        if (points.isEmpty()) {
            return;
        }
        QPainterPath path({xOf(points.first().at), yOf(points.first().used)});
        for (const CurvePoint& point : points) {
            path.lineTo(xOf(point.at), yOf(point.used));
        }
        if (isForecast) {
            path.lineTo(std::max(m_frame.area.right(), path.currentPosition().x()),
                        path.currentPosition().y());
        }
        if (m_showsTokens) {
            QPainterPath held = path;
            const double empty = yOf(static_cast<double>(*m_quota.capacity));
            held.lineTo(path.currentPosition().x(), empty);
            held.lineTo(xOf(points.first().at), empty);
            m_painter.fillPath(held, themeColour(Colour::Accent, isForecast ? 0.08 : 0.16));
        }
        m_painter.strokePath(path,
                             QPen(themeColour(Colour::Accent), 2, isForecast ? Qt::DotLine : Qt::SolidLine));
        if (isForecast) {
            const QPointF start(xOf(points.first().at), yOf(points.first().used));
            const qint64 value = m_showsTokens ? m_quota.remaining().value_or(0) : m_quota.used.value_or(0);
            const bool isLow = start.y() > m_frame.area.center().y();
            drawDot(m_painter, start, 4, themeColour(Colour::Accent));
            drawLabel(m_painter, start + QPointF(8, isLow ? -12 : 12), Qt::AlignLeft, countText(value),
                      Colour::Accent, Font::SmallStrong);
        }
    }

    /// The time for which requests are denied.
    void paintBlock() const
    {
        if (m_quota.isThrottled()) {
            QRectF band = m_frame.area;
            band.setCoords(xOf(m_quota.now), band.top(), xOf(*m_quota.nextAllowed), band.bottom());
            m_painter.fillRect(band, themeColour(Colour::Danger, 0.08));
        }
    }

    /// Returns where its label ends. It starts no further left than `freeFrom`.
    double paintMoment(double at, const QString& text, Colour colour, double freeFrom) const
    {
        const double x = xOf(at);
        m_painter.setPen(QPen(themeColour(colour), 1));
        m_painter.drawLine(QLineF(x, m_frame.area.top() + 24, x, m_frame.area.bottom()));
        const QString label = x > m_frame.area.right() ? text + " →" : text;
        const double width = labelWidth(label, Font::SmallStrong);
        const double left = std::max(std::min(x - width / 2, m_frame.area.right() - width - 8), freeFrom);
        if (left + width <= m_frame.area.right()) {
            drawLabel(m_painter, {left, m_frame.area.top() + 14}, Qt::AlignLeft, label, colour,
                      Font::SmallStrong);
        }
        return left + width + 14;
    }

    [[nodiscard]] double xOf(double score) const
    {
        return std::clamp(m_frame.scale.xOf(score), m_frame.area.left() - 1e4, m_frame.area.right() + 1e4);
    }

private:
    [[nodiscard]] double yOf(double used) const
    {
        const double value = m_showsTokens ? static_cast<double>(*m_quota.capacity) - used : used;
        const double top = m_showsTokens ? static_cast<double>(*m_quota.capacity) : m_highest;
        return m_frame.area.bottom() - 10 - (m_frame.area.height() - 42) * std::max(value, 0.0) / top;
    }

    QPainter& m_painter;
    const LaneFrame& m_frame;
    const Quota& m_quota;
    bool m_showsTokens;
    double m_highest;
};

QString clearingText(const Quota& quota)
{
    if (std::isinf(*quota.clearsAt)) {
        return tr("never resets");
    }
    const QString when = quota.codec.relativeText(*quota.clearsAt, quota.now);
    if (quota.storedTokens && !quota.used) {
        return tr("expires %1").arg(when);
    }
    if (hasBurst(quota.algorithm)) {
        return tr("full %1").arg(when);
    }
    return (quota.algorithm == Algorithm::FixedWindow ? tr("resets %1") : tr("zero %1")).arg(when);
}

} // namespace

void LevelLane::describe(Algorithm algorithm, std::optional<qint64> capacity, std::optional<double> width)
{
    m_width = width;
    if (hasBurst(algorithm)) {
        setTitle(algorithm == Algorithm::Gcra ? tr("Available") : tr("Tokens"));
        setSubtitle(capacity ? tr("at most %1").arg(compactCountText(*capacity)) : QString());
    } else {
        setTitle(algorithm == Algorithm::FixedWindow ? tr("Counter") : tr("Estimate"));
        setSubtitle(capacity ? tr("limit %1").arg(compactCountText(*capacity)) : QString());
    }
}

void LevelLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    if (!m_trace.quota()) {
        return;
    }
    const Quota& quota = *m_trace.quota();
    const LevelPainter level(painter, frame, m_trace);
    double knownFrom = m_trace.knownFrom();
    if (quota.windowEnd && m_width && *quota.windowEnd - *m_width <= quota.now) {
        const double start = *quota.windowEnd - *m_width;
        level.paintWindow(start, *quota.windowEnd, quota.count, tr("this window: %1"), 0.2);
        knownFrom = std::min(knownFrom, start);
        if (quota.algorithm == Algorithm::SlidingCounter) {
            level.paintWindow(start - *m_width, start, quota.previousCount, tr("previous window: %1"), 0.1);
            knownFrom = std::min(knownFrom, start - *m_width);
        }
    }
    paintUnknown(painter, frame, knownFrom, tr("unknown: Redis keeps no history of it"));
    level.paintBlock();
    level.paintLimit();
    for (const QList<CurvePoint>& line : m_trace.levels()) {
        level.paintLine(line, false);
    }
    level.paintLine(quota.curve, true);

    double freeFrom = level.xOf(quota.now) + 8;
    if (quota.isThrottled() && quota.nextAllowed != quota.clearsAt) {
        freeFrom = level.paintMoment(*quota.nextAllowed, tr("next slot %1").arg(nextAllowedText(quota)),
                                     Colour::Text, freeFrom);
    }
    if (quota.clearsAt > quota.now) {
        level.paintMoment(*quota.clearsAt, clearingText(quota),
                          quota.nextAllowed == quota.clearsAt ? Colour::Text : Colour::Muted, freeFrom);
    }
    if (quota.curve.isEmpty()) {
        drawLabel(painter, {level.xOf(quota.now) + 10, frame.area.center().y()}, Qt::AlignLeft,
                  quota.storedTokens ? tr("%1; the refill needs the rule").arg(usedText(quota))
                                     : tr("the usage needs the rule"),
                  Colour::Muted);
    }
}

std::optional<Pick> LevelLane::pickAt(QPointF /*point*/, const LaneFrame& /*frame*/) const
{
    return std::nullopt;
}

} // namespace scoreline::views
