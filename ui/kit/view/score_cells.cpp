#include "ui/kit/view/score_cells.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"

namespace scoreline::inline kit {
namespace {

TableCell dash()
{
    return {QStringLiteral("–"), Colour::Muted};
}

} // namespace

TableCell memberCell(const QByteArray& member)
{
    return member.isEmpty() ? TableCell{tr("(empty)"), Colour::Muted} : TableCell{previewText(member, 200)};
}

TableCell timeCell(const KeyFacts& facts, double score)
{
    const std::optional<Instant> time = facts.timeOf(score);
    if (!time) {
        return dash();
    }
    // Local times carry their zone, because an hour repeats when daylight saving ends.
    return {displayZone() == Zone::Utc ? dateTimeText(*time) : dateTimeText(*time) + u' ' + zoneText(*time)};
}

TableCell shortTimeCell(ScoreCodec codec, double score)
{
    const std::optional<Instant> time = KeyFacts{.codec = codec}.timeOf(score);
    if (!time) {
        return codec.isTime() ? dash() : scoreCell(score);
    }
    const bool isToday = toDateTime(*time).date() == toDateTime(localNow()).date();
    return {isToday ? timeOfDayText(*time) : dateTimeText(*time).chopped(7)};
}

TableCell relativeCell(const KeyFacts& facts, double score, std::optional<double> now)
{
    const bool isPlaceable = now && (!facts.codec.isTime() || facts.timeOf(score));
    return isPlaceable ? TableCell{facts.codec.relativeText(score, *now), Colour::Muted} : dash();
}

TableCell scoreCell(double score)
{
    return {QString::fromLatin1(scoreText(score))};
}

} // namespace scoreline::inline kit
