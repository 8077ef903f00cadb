#include "models/base/values/score_codec.h"

#include "models/base/values/bytes.h"
#include "models/base/values/score.h"
#include "models/base/values/time_text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scoreline::inline base {
namespace {

struct UnitFacts {
    Unit unit;
    const char* name;
    const char* words;
    double perSecond;
};

constexpr std::array<UnitFacts, 8> unitTable = {{
    {Unit::Seconds, "s", QT_TRANSLATE_NOOP("scoreline", "seconds"), 1},
    {Unit::Milliseconds, "ms", QT_TRANSLATE_NOOP("scoreline", "milliseconds"), 1e3},
    {Unit::Microseconds, "us", QT_TRANSLATE_NOOP("scoreline", "microseconds"), 1e6},
    {Unit::Nanoseconds, "ns", QT_TRANSLATE_NOOP("scoreline", "nanoseconds"), 1e9},
    {Unit::Plain, "plain", QT_TRANSLATE_NOOP("scoreline", "plain numbers"), 0},
    {Unit::MillisecondsWithSequence, "ms4096", QT_TRANSLATE_NOOP("scoreline", "milliseconds × 4096"), 4096e3},
    {Unit::NegatedSeconds, "neg-s", QT_TRANSLATE_NOOP("scoreline", "negated seconds"), -1},
    {Unit::SnowflakeId, "ms65536", QT_TRANSLATE_NOOP("scoreline", "milliseconds × 65,536"), 65536e3},
}};

constexpr double sequenceSize = 4096;

constexpr double firstSecondOfYear1 = -62'135'596'800;
constexpr double firstSecondOfYear10000 = 253'402'300'800;

const UnitFacts& factsOf(Unit unit)
{
    return unitTable.at(static_cast<std::size_t>(unit));
}

} // namespace

QList<Unit> allUnits()
{
    return mapped(unitTable, &UnitFacts::unit);
}

QString unitName(Unit unit)
{
    return factsOf(unit).name;
}

QString unitText(Unit unit)
{
    return tr(factsOf(unit).words);
}

Result<Unit> parseUnit(const QString& name)
{
    for (const UnitFacts& facts : unitTable) {
        if (name == facts.name) {
            return facts.unit;
        }
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a unit.").arg(previewText(name.toUtf8())),
                tr("Use s, ms, us, ns or plain; or ms4096 for Bull's scores, ms65536 or neg-s."));
}

double ScoreCodec::unitsPerSecond() const
{
    return factsOf(m_unit).perSecond;
}

std::optional<Instant> ScoreCodec::instantOf(double score) const
{
    if (m_unit == Unit::MillisecondsWithSequence) {
        return ScoreCodec(Unit::Milliseconds).instantOf(std::floor(score / sequenceSize));
    }
    if (m_unit == Unit::SnowflakeId) {
        return ScoreCodec(Unit::Milliseconds).instantOf(std::floor(score / (unitsPerSecond() / 1000)));
    }
    if (m_unit == Unit::NegatedSeconds) {
        return ScoreCodec(Unit::Seconds).instantOf(-score);
    }
    const double perSecond = unitsPerSecond();
    // False for NaN as well.
    const bool hasDate =
        score >= firstSecondOfYear1 * perSecond && score < firstSecondOfYear10000 * perSecond;
    if (!isTime() || !hasDate) {
        return std::nullopt;
    }
    // Whole seconds are split off first, so that the fraction keeps all the digits the score has.
    const double fraction = std::fmod(score, perSecond);
    const std::chrono::seconds whole(std::llround((score - fraction) / perSecond));
    return Instant(whole + Duration(std::llround(fraction * 1e6 / perSecond)));
}

double ScoreCodec::maxScoreAtSameTime(double score) const
{
    return m_unit == Unit::MillisecondsWithSequence
               ? (std::floor(score / sequenceSize) + 1) * sequenceSize - 1
               : score;
}

double ScoreCodec::lengthOf(Duration duration) const
{
    const auto micros = static_cast<double>(duration.count());
    const double perSecond = unitsPerSecond();
    if (m_unit == Unit::MillisecondsWithSequence) {
        return micros / 1000 * sequenceSize;
    }
    return perSecond >= 1e6 || !hasDates() ? micros * (perSecond / 1e6) : micros / (1e6 / perSecond);
}

Result<double> ScoreCodec::lengthOf(const Span& span) const
{
    const auto* raw = std::get_if<RawScore>(&span);
    if (raw != nullptr && isTime()) {
        return fail(ErrorKind::BadInput,
                    tr("The duration %1 has no unit, and this key's scores are times.").arg(spanText(span)),
                    tr("Write it as %1s or %1ms, or set the key's unit to plain.").arg(spanText(span)));
    }
    if (raw == nullptr && !isTime()) {
        return fail(ErrorKind::BadInput,
                    tr("%1 is a duration, but this key's scores are plain numbers.").arg(spanText(span)),
                    tr("Give a number without a unit, or set the key's unit."));
    }
    return raw != nullptr ? raw->value : lengthOf(std::get<Duration>(span));
}

QString ScoreCodec::pointText(double score) const
{
    const std::optional<Instant> instant = instantOf(score);
    return instant ? toDateTime(*instant).toString("yyyy-MM-dd ") + zonedTimeText(*instant)
                   : QString::fromLatin1(scoreText(score));
}

QString ScoreCodec::lengthText(double length) const
{
    if (!isTime()) {
        return QString::number(std::abs(length), 'g', 12);
    }
    const double micros = std::min(std::abs(length) / unitsPerSecond() * 1e6, 1e18);
    return durationText(Duration(std::llround(micros)));
}

QString ScoreCodec::relativeText(double score, double now) const
{
    if (!std::isfinite(score) || (isTime() && !instantOf(score))) {
        return score > now ? tr("never") : tr("always");
    }
    if (score == now) {
        return tr("now");
    }
    const QString length = lengthText(score - now);
    if (isTime()) {
        return (score < now ? tr("%1 ago") : tr("in %1")).arg(length);
    }
    return (score < now ? tr("%1 before now") : tr("%1 after now")).arg(length);
}

} // namespace scoreline::inline base
