#include "ui/window/window_lanes.h"

#include "models/core/number_text.h"

#include <QPainterPath>

namespace scoreline {
namespace {

constexpr double dotRadius = 5;

QRectF paintWindow(QPainter& painter, const LaneFrame& frame, double width)
{
    QRectF band = frame.area;
    band.setLeft(frame.scale.xOf(*frame.now - width));
    band.setRight(frame.scale.xOf(*frame.now));
    painter.fillRect(band, ink(Ink::Accent, 0.09));
    return band;
}

void strokeBetween(QPainter& painter, const QPainterPath& path, const LaneFrame& frame, ScoreRange part,
                   const QPen& pen)
{
    QRectF clip = frame.area;
    clip.setLeft(frame.scale.xOf(part.from));
    clip.setRight(std::max(frame.scale.xOf(part.to), clip.left()));
    painter.save();
    painter.setClipRect(clip, Qt::IntersectClip);
    painter.strokePath(path, pen);
    painter.restore();
}

} // namespace

void RequestLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    const std::optional<WindowRule>& rule = m_trace.rule();
    if (rule && frame.now) {
        const QRectF band = paintWindow(painter, frame, rule->width).intersected(frame.area);
        const QString name = tr("window (now − %1, now]").arg(frame.codec.lengthText(rule->width));
        if (labelWidth(name, Face::SmallStrong) + 16 < band.width()) {
            drawLabel(painter, band.topLeft() + QPointF(8, 13), Qt::AlignLeft, name, Ink::Accent,
                      Face::SmallStrong);
        }
    }
    for (const Member& request : m_trace.requests()) {
        const bool counts = rule && frame.now && request.score > *frame.now - rule->width;
        const QPointF place = placeOf(request, frame);
        drawDot(painter, place, dotRadius + 1, ink(Ink::Panel, 0.8));
        drawDot(painter, place, dotRadius, ink(counts ? Ink::Accent : Ink::Faint));
    }
    const double deniedY = std::min(frame.area.center().y() + 24, frame.area.bottom() - 8);
    for (const double denial : m_trace.denials()) {
        drawCross(painter, {frame.scale.xOf(denial), deniedY}, Ink::Danger);
    }
    if (!m_trace.denials().isEmpty()) {
        drawLabel(painter, {frame.scale.xOf(m_trace.denials().first()) - 10, deniedY}, Qt::AlignRight,
                  tr("denied, not recorded"), Ink::Muted);
    }
}

std::optional<Pick> RequestLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    for (const Member& request : m_trace.requests()) {
        if (QLineF(point, placeOf(request, frame)).length() <= dotRadius + 3) {
            return pickOf(request, frame.codec);
        }
    }
    return std::nullopt;
}

void CountLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    const std::optional<WindowRule>& rule = m_trace.rule();
    if (!rule || !frame.now || !m_trace.status()) {
        return;
    }
    paintWindow(painter, frame, rule->width);
    qint64 highest = rule->limit;
    for (const CountStep& step : m_trace.steps()) {
        highest = std::max(highest, step.count);
    }
    const auto yOf = [&](qint64 count) {
        return frame.area.bottom() - 10 -
               (frame.area.height() - 38) * static_cast<double>(count) / static_cast<double>(highest);
    };
    painter.setPen(QPen(ink(Ink::Danger, 0.75), 1, Qt::DashLine));
    painter.drawLine(QLineF(frame.area.left(), yOf(rule->limit), frame.area.right(), yOf(rule->limit)));
    const WindowUsage& usage = m_trace.status()->usage;
    if (usage.remaining == 0) {
        const double slot = usage.nextSlot(frame.codec);
        const QString text = tr("next slot %1").arg(frame.codec.relativeText(slot, usage.now));
        const double x = std::max(frame.scale.xOf(slot),
                                  frame.scale.xOf(*frame.now) + labelWidth(text, Face::SmallStrong) + 10);
        drawLabel(painter, {std::min(x, frame.area.right() - 8), frame.area.top() + 14}, Qt::AlignRight,
                  slot > frame.scale.range.to ? text + " →" : text, Ink::Text, Face::SmallStrong);
    }
    if (!m_trace.isComplete()) {
        drawLabel(painter, frame.area.center(), Qt::AlignHCenter, tr("Too many requests to trace one by one"),
                  Ink::Muted);
        return;
    }

    const double exactFrom = m_trace.exactFrom();
    const double firstStep = m_trace.steps().isEmpty() ? exactFrom : m_trace.steps().first().at;
    QPainterPath path({frame.scale.xOf(std::min(firstStep, exactFrom)), yOf(0)});
    for (const CountStep& step : m_trace.steps()) {
        path.lineTo(frame.scale.xOf(step.at), path.currentPosition().y());
        path.lineTo(frame.scale.xOf(step.at), yOf(step.count));
    }
    path.lineTo(std::max(frame.area.right(), path.currentPosition().x()), yOf(0));
    strokeBetween(painter, path, frame, {-infiniteScore, exactFrom}, QPen(ink(Ink::Accent, 0.45), 2));
    strokeBetween(painter, path, frame, {exactFrom, *frame.now}, QPen(ink(Ink::Accent), 2));
    strokeBetween(painter, path, frame, {*frame.now, infiniteScore}, QPen(ink(Ink::Accent), 2, Qt::DotLine));
    if (firstStep < exactFrom) {
        drawLabel(painter, {frame.scale.xOf(exactFrom) - 8, frame.area.top() + 14}, Qt::AlignRight,
                  tr("at least: earlier requests may have been pruned"), Ink::Muted);
    }
}

std::optional<Pick> CountLane::pickAt(QPointF /*point*/, const LaneFrame& /*frame*/) const
{
    return std::nullopt;
}

} // namespace scoreline
