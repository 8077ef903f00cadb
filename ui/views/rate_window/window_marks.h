#pragma once

#include "models/limiters/request_replay.h"
#include "ui/kit/timeline/lane.h"

// Drawing that the live picture and the replays share.

namespace scoreline::views {

/// Dashed lines where a fixed window of this width starts again, unless they would crowd the lane.
void paintResets(QPainter& painter, const LaneFrame& frame, double width);

/// "10 in 9 s", "8 at once"
QString worstWindowText(const limiters::WorstWindow& worst, ScoreCodec codec);

/// What is written over a count that is only a lower bound: as much as fits in `room` pixels.
QString lowerBoundCaption(double room);

} // namespace scoreline::views
