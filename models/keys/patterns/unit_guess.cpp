#include "models/keys/patterns/unit_guess.h"

#include "models/base/values/score.h"

#include <QMap>

#include <algorithm>
#include <cmath>

namespace scoreline::inline keys {
namespace {
constexpr double firstSecondOf2000 = 946'684'800;
constexpr double firstSecondOf2100 = 4'102'444'800;
/// A geohash has 52 bits. Scores that all end in 000 are timestamps in whole milliseconds instead.
bool couldBeGeohashes(const QList<double>& scores)
{
    const auto fits = [](double score) { return score > 1 && score < 0x1p52 && score == std::floor(score); };
    const auto isRound = [](double score) { return std::fmod(score, 1000) == 0; };
    return std::ranges::all_of(scores, fits) && !std::ranges::all_of(scores, isRound);
}

} // namespace

bool isDateOfThisCentury(double score, ScoreCodec codec)
{
    const double seconds = score / codec.unitsPerSecond();
    return seconds >= firstSecondOf2000 && seconds < firstSecondOf2100;
}

ScoreRange thisCentury(ScoreCodec codec)
{
    return {firstSecondOf2000 * codec.unitsPerSecond(), firstSecondOf2100 * codec.unitsPerSecond()};
}

Unit unitBySize(double score)
{
    for (const Unit unit : {Unit::Seconds, Unit::Milliseconds, Unit::Microseconds, Unit::Nanoseconds}) {
        if (isDateOfThisCentury(score, ScoreCodec(unit))) {
            return unit;
        }
    }
    return Unit::Plain;
}

bool isSentinel(double score)
{
    return score == 0 || std::abs(score) == 1 || std::isinf(score);
}

std::optional<UnitGuess> guessUnit(const QList<double>& scores)
{
    if (scores.isEmpty()) {
        return std::nullopt;
    }
    QMap<Unit, int> votes;
    QMap<Unit, double> examples;
    for (const double score : scores) {
        if (!isSentinel(score)) {
            ++votes[unitBySize(score)];
            examples.insert(unitBySize(score), score);
        }
    }
    const int plainVotes = votes.take(Unit::Plain);
    UnitGuess guess{.timeUnitsSeen = votes.keys()};
    const auto best = std::max_element(votes.cbegin(), votes.cend());
    // Points that start low and reach a billion at the top are common. Those that reach a trillion are not.
    if (best == votes.cend() || *best < plainVotes || (*best == plainVotes && best.key() == Unit::Seconds)) {
        guess.reason = tr("Scores such as %1 do not look like timestamps.")
                           .arg(QString::fromLatin1(scoreText(examples.value(Unit::Plain, scores.first()))));
        return guess;
    }
    guess.unit = best.key();
    guess.mayBeGeohashes = guess.unit == Unit::Microseconds && couldBeGeohashes(scores);
    const double example = examples.value(guess.unit);
    guess.reason = tr("Read as %1, the score %2 is %3.")
                       .arg(unitText(guess.unit), QString::fromLatin1(scoreText(example)),
                            ScoreCodec(guess.unit).pointText(example));
    if (votes.size() > 1) {
        guess.reason += u' ' + tr("Some scores look like another unit.");
    }
    return guess;
}

} // namespace scoreline::inline keys
