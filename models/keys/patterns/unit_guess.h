#pragma once

#include "models/base/values/score.h"
#include "models/base/values/score_codec.h"

namespace scoreline::inline keys {

/// From 2000 to 2099.
bool isDateOfThisCentury(double score, ScoreCodec codec);
/// The scores that are such dates.
ScoreRange thisCentury(ScoreCodec codec);

/// The time unit that makes the score a date of this century, or else Plain.
Unit unitBySize(double score);

/// 0, 1, -1 and the infinities, which programs use for "at once" or "never" among real times.
bool isSentinel(double score);

struct UnitGuess {
    Unit unit = Unit::Plain;
    /// The time units that were seen. More than one means that writers disagree.
    QList<Unit> timeUnitsSeen;
    QString reason;
    /// A geo set's scores are integers that look like microsecond timestamps.
    bool mayBeGeohashes = false;
};

/// Guesses from a few scores. nullopt if there are none.
std::optional<UnitGuess> guessUnit(const QList<double>& scores);

} // namespace scoreline::inline keys
