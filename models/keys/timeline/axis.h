#pragma once

#include "models/base/values/score.h"
#include "models/base/values/score_codec.h"

namespace scoreline::inline keys {

/// The smallest round length that is at least `least`: 1, 2 or 5 times a power of ten, or for a time also
/// 15 s, 30 min, 6 h and the like.
double roundStep(double least, ScoreCodec codec);

struct Tick {
    double score = 0;
    QString label;
};

/// Round times in the display zone, or round numbers; no more than about `maximum`.
QList<Tick> axisTicks(ScoreRange range, ScoreCodec codec, int maximum);

/// The same, counted from `origin`: −30 s, +15 s.
QList<Tick> relativeTicks(ScoreRange range, double origin, ScoreCodec codec, int maximum);

} // namespace scoreline::inline keys
