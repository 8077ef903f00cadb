#include "ui/views/limiter/limiter_lanes.h"

#include "ui/views/limiter/limiter_marks.h"

#include <QPainterPath>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr double dotRadius = 5;

QRectF paintWindow(QPainter& painter, const LaneFrame& frame, double width)
{
    QRectF band = frame.area;
    band.setLeft(frame.scale.xOf(*frame.now - width));
    band.setRight(frame.scale.xOf(*frame.now));
    painter.fillRect(band, themeColour(Colour::Accent, 0.09));
    return band;
}

/// True if a mark at `x` would overlap the previous one. Skipping those bounds the painting cost.
bool isCovered(double x, double& lastX)
{
    if (std::abs(x - lastX) < 1.5) {
        return true;
    }
    lastX = x;
    return false;
}

/// No count is drawn where nothing was observed, because it may not have been zero.
void paintUnknown(QPainter& painter, const LaneFrame& frame, double until)
{
    QRectF part = frame.area;
    part.setRight(std::clamp(frame.scale.xOf(until), part.left(), part.right()));
    painter.fillRect(part, QBrush(themeColour(Colour::Faint, 0.3), Qt::BDiagPattern));
    for (const QString& text : {tr("unknown: before the oldest known request"), tr("unknown")}) {
        if (labelWidth(text) + 16 < part.width()) {
            drawLabel(painter, {part.center().x(), part.bottom() - 14}, Qt::AlignHCenter, text,
                      Colour::Muted);
            return;
        }
    }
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
    const std::optional<LimiterRule>& rule = m_trace.rule();
    if (rule && frame.now) {
        const QRectF band = paintWindow(painter, frame, rule->width).intersected(frame.area);
        const QString name = tr("window (now − %1, now]").arg(frame.codec.lengthText(rule->width));
        // In a shorter lane, the label would overlap the requests.
        if (labelWidth(name, Font::SmallStrong) + 16 < band.width() && band.height() >= 54) {
            drawLabel(painter, band.topLeft() + QPointF(8, 13), Qt::AlignLeft, name, Colour::Accent,
                      Font::SmallStrong);
        }
    }
    double lastX = -infiniteScore;
    for (const Member& request : m_trace.requests()) {
        const bool counts = rule && frame.now && request.score > *frame.now - rule->width;
        const QPointF place = placeOf(request, frame);
        if (isCovered(place.x(), lastX)) {
            continue;
        }
        drawDot(painter, place, dotRadius + 1, themeColour(Colour::Panel, 0.8));
        drawDot(painter, place, dotRadius, themeColour(counts ? Colour::Accent : Colour::Faint));
    }
    const double deniedY = std::min(frame.area.center().y() + 24, frame.area.bottom() - 8);
    lastX = -infiniteScore;
    for (const double denial : m_trace.denials()) {
        if (!isCovered(frame.scale.xOf(denial), lastX)) {
            drawCross(painter, {lastX, deniedY}, Colour::Danger);
        }
    }
    if (m_trace.status() && !m_trace.isComplete() && !m_trace.requests().isEmpty()) {
        drawLabel(painter, placeOf(m_trace.requests().first(), frame) - QPointF(12, 0), Qt::AlignRight,
                  tr("only the newest are shown"), Colour::Muted);
    }
    if (!m_trace.denials().isEmpty()) {
        drawLabel(painter, {frame.scale.xOf(m_trace.denials().first()) - 10, deniedY}, Qt::AlignRight,
                  tr("denied, not recorded"), Colour::Muted);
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
    const std::optional<LimiterRule>& rule = m_trace.rule();
    if (!rule || !frame.now || !m_trace.status()) {
        return;
    }
    paintWindow(painter, frame, rule->width);
    paintUnknown(painter, frame, m_trace.knownFrom());
    qint64 highest = rule->limit;
    for (const CountStep& step : m_trace.steps()) {
        highest = std::max(highest, step.count);
    }
    const auto yOf = [&](qint64 count) {
        return frame.area.bottom() - 10 -
               (frame.area.height() - 38) * static_cast<double>(count) / static_cast<double>(highest);
    };
    painter.setPen(QPen(themeColour(Colour::Danger, 0.75), 1, Qt::DashLine));
    painter.drawLine(QLineF(frame.area.left(), yOf(rule->limit), frame.area.right(), yOf(rule->limit)));
    const LimiterUsage& usage = m_trace.status()->usage;
    double labelsEnd = frame.area.right();
    if (usage.remaining == 0) {
        const double slot = usage.nextSlot(frame.codec);
        const QString text = tr("next slot %1").arg(frame.codec.relativeText(slot, usage.now));
        const double x = std::max(frame.scale.xOf(slot),
                                  frame.scale.xOf(*frame.now) + labelWidth(text, Font::SmallStrong) + 10);
        const QString label = slot > frame.scale.range.to ? text + " →" : text;
        const double end = std::min(x, frame.area.right() - 8);
        drawLabel(painter, {end, frame.area.top() + 14}, Qt::AlignRight, label, Colour::Text,
                  Font::SmallStrong);
        labelsEnd = end - labelWidth(label, Font::SmallStrong);
    }

    const double exactFrom = m_trace.exactFrom();
    const double knownFrom = m_trace.knownFrom();
    QPainterPath path({frame.scale.xOf(knownFrom), yOf(0)});
    for (const CountStep& step : m_trace.steps()) {
        if (step.at < knownFrom) {
            continue;
        }
        path.lineTo(frame.scale.xOf(step.at), path.currentPosition().y());
        path.lineTo(frame.scale.xOf(step.at), yOf(step.count));
    }
    path.lineTo(std::max(frame.area.right(), path.currentPosition().x()), yOf(0));
    strokeBetween(painter, path, frame, {-infiniteScore, exactFrom},
                  QPen(themeColour(Colour::Accent, 0.45), 2));
    strokeBetween(painter, path, frame, {exactFrom, *frame.now}, QPen(themeColour(Colour::Accent), 2));
    strokeBetween(painter, path, frame, {*frame.now, infiniteScore},
                  QPen(themeColour(Colour::Accent), 2, Qt::DotLine));
    if (knownFrom < exactFrom) {
        const double right = std::min(frame.scale.xOf(exactFrom), labelsEnd) - 8;
        drawLabel(painter, {right, frame.area.top() + 14}, Qt::AlignRight,
                  lowerBoundCaption(right - frame.area.left()), Colour::Muted);
    }
}

std::optional<Pick> CountLane::pickAt(QPointF /*point*/, const LaneFrame& /*frame*/) const
{
    return std::nullopt;
}

FixedWindowLane::FixedWindowLane(const LimiterTrace& trace) : Lane(tr("Fixed window"), 2), m_trace(trace)
{
    setSubtitle(tr("to compare"));
}

void FixedWindowLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    const std::optional<LimiterRule>& rule = m_trace.rule();
    if (!rule || !m_trace.isComplete()) {
        return;
    }
    LaneFrame aboveCaption = frame;
    aboveCaption.area.setBottom(frame.area.bottom() - 22);
    paintResets(painter, aboveCaption, rule->width);
    const RequestReplay& replay = m_trace.underFixedWindow();
    const WorstWindow worst = replay.worstWindow(rule->width);
    const bool exceeds = worst.count > rule->limit;
    const double y = frame.area.top() + frame.area.height() * 0.28;
    double lastDot = -infiniteScore;
    double lastCross = -infiniteScore;
    for (const RequestVerdict& verdict : replay.verdicts) {
        const double x = frame.scale.xOf(verdict.at);
        if (isCovered(x, verdict.admitted ? lastDot : lastCross)) {
            continue;
        }
        if (verdict.admitted) {
            drawDot(
                painter, {x, y}, dotRadius,
                themeColour(exceeds && worst.span.contains(verdict.at) ? Colour::Warning : Colour::Faint));
        } else {
            drawCross(painter, {x, y + 15}, Colour::Danger);
        }
    }
    const QString counter = tr("a counter that resets every %1").arg(frame.codec.lengthText(rule->width));
    const QPointF corner = frame.area.bottomLeft() + QPointF(8, -12);
    if (exceeds) {
        drawLabel(painter, corner, Qt::AlignLeft,
                  tr("%1 would have admitted %2").arg(counter, worstWindowText(worst, frame.codec)),
                  Colour::Warning, Font::SmallStrong);
    } else {
        drawLabel(painter, corner, Qt::AlignLeft, tr("the known requests under %1").arg(counter),
                  Colour::Muted);
    }
}

std::optional<Pick> FixedWindowLane::pickAt(QPointF /*point*/, const LaneFrame& /*frame*/) const
{
    return std::nullopt;
}

} // namespace scoreline::views
