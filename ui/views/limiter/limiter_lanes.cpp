#include "ui/views/limiter/limiter_lanes.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/views/limiter/limiter_marks.h"

#include <QPainterPath>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr double pickRadius = 10;
constexpr double maxNameWidth = 120;
constexpr double minHeightForNames = 50;

QRectF paintWindow(QPainter& painter, const LaneFrame& frame, double width)
{
    QRectF band = frame.area;
    band.setLeft(frame.scale.xOf(*frame.now - width));
    band.setRight(frame.scale.xOf(*frame.now));
    painter.fillRect(band, themeColour(Colour::Accent, 0.09));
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

QList<MarkCluster> requestClusters(const LimiterTrace& trace, const LaneFrame& frame, double windowStart)
{
    const QList<Member>& requests = trace.requests();
    return clusterMarks(
        mapped(requests, &Member::score), frame,
        [&](qsizetype index) { return trace.weightOf(requests[index]); }, windowStart);
}

/// Requests after this score are in a log's window.
double windowStartOf(const LimiterTrace& trace, const LaneFrame& frame)
{
    return trace.isLog() && trace.rule() && frame.now ? *frame.now - trace.rule()->width : -infiniteScore;
}

/// Under each request that has room on both sides.
void paintNames(QPainter& painter, const QList<Member>& requests, const QList<MarkCluster>& clusters,
                double y, bool withScores, double nowX)
{
    const QFontMetricsF metrics(themeFont(Font::Small));
    for (qsizetype index = 0; index < clusters.size(); ++index) {
        const MarkCluster& cluster = clusters[index];
        const double before = index > 0 ? cluster.x - clusters[index - 1].x : infiniteScore;
        const double after = index + 1 < clusters.size() ? clusters[index + 1].x - cluster.x : infiniteScore;
        const double room = std::min({before, after, maxNameWidth}) - 6;
        if (cluster.size > 1 || room < metrics.averageCharWidth() * 3) {
            continue;
        }
        const QString name = displayText(requests[cluster.first].name.left(80));
        const double half = std::min(labelWidth(name), room) / 2 + 4;
        const double x = std::abs(cluster.x - nowX) < half && before > 3 * half ? nowX - half : cluster.x;
        if (room >= maxNameWidth / 2 || labelWidth(name) <= room) {
            drawLabel(painter, {x, y}, Qt::AlignHCenter, metrics.elidedText(name, Qt::ElideRight, room),
                      Colour::Muted);
        }
        const QString score = QString::fromLatin1(scoreText(requests[cluster.first].score));
        if (withScores && labelWidth(score) <= room) {
            drawLabel(painter, {x, y + 14}, Qt::AlignHCenter, score, Colour::Muted);
        }
    }
}

} // namespace

void RequestLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    const std::optional<LimiterRule>& rule = m_trace.rule();
    if (rule && frame.now && m_trace.isLog()) {
        const QRectF band = paintWindow(painter, frame, rule->width).intersected(frame.area);
        const QString name = frame.codec.isTime()
                                 ? tr("window (now − %1, now]").arg(frame.codec.lengthText(rule->width))
                                 : tr("window (%1, %2]")
                                       .arg(exactText(*frame.now - rule->width, frame.codec),
                                            exactText(*frame.now, frame.codec));
        // In a shorter lane, the label would overlap the requests.
        if (labelWidth(name, Font::SmallStrong) + 16 < band.width() && band.height() >= 54) {
            drawLabel(painter, band.topLeft() + QPointF(8, 13), Qt::AlignLeft, name, Colour::Accent,
                      Font::SmallStrong);
        }
    }
    const double windowStart = windowStartOf(m_trace, frame);
    const QList<MarkCluster> clusters = requestClusters(m_trace, frame, windowStart);
    const double y = frame.area.center().y();
    for (const MarkCluster& cluster : clusters) {
        const bool counts = m_trace.requests()[cluster.first].score > windowStart;
        drawRequests(painter, {cluster.x, y}, cluster.count, counts ? Colour::Accent : Colour::Faint);
    }
    const bool hasRoomForNames =
        frame.area.height() >= minHeightForNames * (m_trace.denials().isEmpty() ? 1 : 1.5);
    if (m_namesRequests && hasRoomForNames) {
        paintNames(painter, m_trace.requests(), clusters, y + 15,
                   !frame.codec.isTime() && m_trace.denials().isEmpty() && y + 36 <= frame.area.bottom(),
                   frame.now && !frame.codec.isTime() ? frame.scale.xOf(*frame.now) : infiniteScore);
    }
    const double deniedY = std::min(y + 30, frame.area.bottom() - 8);
    for (const MarkCluster& cluster : clusterMarks(m_trace.denials(), frame)) {
        drawDenials(painter, {cluster.x, deniedY}, cluster.count);
    }
    if (m_trace.quota() && !m_trace.isLog() && m_trace.requests().isEmpty()) {
        drawLabel(painter, {frame.area.left() + 8, y}, Qt::AlignLeft, tr("none since you opened it"),
                  Colour::Muted);
    }
    if (m_trace.isLog() && !m_trace.isComplete() && !m_trace.requests().isEmpty()) {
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
    for (const MarkCluster& cluster : requestClusters(m_trace, frame, windowStartOf(m_trace, frame))) {
        if (QLineF(point, {cluster.x, frame.area.center().y()}).length() > pickRadius) {
            continue;
        }
        const Member& first = m_trace.requests()[cluster.first];
        if (cluster.size == 1 && m_namesRequests) {
            return pickOf(first, frame.codec);
        }
        const ScoreRange range{first.score, m_trace.requests()[cluster.first + cluster.size - 1].score};
        return Pick{.range = m_namesRequests ? std::optional(range) : std::nullopt,
                    .description = countText(cluster.count, tr("%1 request"), tr("%1 requests")) + " · " +
                                   exactText(first.score, frame.codec)};
    }
    return std::nullopt;
}

void CountLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    const std::optional<LimiterRule>& rule = m_trace.rule();
    if (!rule || !frame.now || !m_trace.isLog()) {
        return;
    }
    paintWindow(painter, frame, rule->width);
    paintUnknown(painter, frame, m_trace.knownFrom(), tr("unknown: before the oldest known request"));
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
    const LimiterUsage& usage = m_trace.quota()->log->usage;
    double labelsEnd = frame.area.right();
    if (usage.remaining == 0 && std::isfinite(usage.retryAfter)) {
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
    QList<double> admitted;
    QList<double> denied;
    for (const RequestVerdict& verdict : replay.verdicts) {
        (verdict.admitted ? admitted : denied).append(verdict.at);
    }
    for (const MarkCluster& cluster : clusterMarks(admitted, frame)) {
        drawRequests(painter, {cluster.x, y}, cluster.count,
                     exceeds && worst.span.contains(admitted[cluster.first]) ? Colour::Warning
                                                                             : Colour::Faint);
    }
    for (const MarkCluster& cluster : clusterMarks(denied, frame)) {
        drawDenials(painter, {cluster.x, y + 16}, cluster.count);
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
