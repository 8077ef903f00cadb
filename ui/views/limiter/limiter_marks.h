#pragma once

#include "models/limiters/request_replay.h"
#include "ui/kit/timeline/lane.h"

// Drawing shared by the live timeline and the replay charts.

namespace scoreline::views {

/// Dashed lines where a fixed window of this width resets, unless they would crowd the lane.
void paintResets(QPainter& painter, const LaneFrame& frame, double width);

/// "10 in 9 s", "8 at once"
QString worstWindowText(const limiters::WorstWindow& worst, ScoreCodec codec);

/// The caption for a count that is only a lower bound: the longest version that fits in `room` pixels.
QString lowerBoundCaption(double room);

} // namespace scoreline::views
