#pragma once

#include "models/limiters/sliding_log/request_replay.h"
#include "ui/kit/timeline/lane.h"

// Drawing shared by the live timeline and the replay charts.

namespace scoreline::views {

/// Dashed lines where a fixed window of this width resets, unless they would crowd the lane.
void paintResets(QPainter& painter, const LaneFrame& frame, double width);

/// Hatches the lane up to this score. No count is drawn there, because it may not have been zero.
void paintUnknown(QPainter& painter, const LaneFrame& frame, double until, const QString& reason);

/// Requests that are too close to be drawn apart.
struct MarkCluster {
    qsizetype first = 0;
    qsizetype size = 0;
    double x = 0;
    /// The sum of their weights.
    qint64 count = 0;
};

/// `scores` must be sorted. Those out of view are left out, and no cluster has scores on both sides of
/// `split`.
QList<MarkCluster> clusterMarks(const QList<double>& scores, const LaneFrame& frame,
                                const std::function<qint64(qsizetype)>& weightOf = {},
                                double split = -infiniteScore);
/// A dot, or for several requests a disc with their number.
void drawRequests(QPainter& painter, QPointF centre, qint64 count, Colour colour);
/// A cross, with their number if there are several.
void drawDenials(QPainter& painter, QPointF centre, qint64 count);

/// "10 in 9 s", "8 at once"
QString worstWindowText(const limiters::WorstWindow& worst, ScoreCodec codec);

/// The caption for a count that is only a lower bound: the longest version that fits in `room` pixels.
QString lowerBoundCaption(double room);

} // namespace scoreline::views
