#include "models/keys/timeline/go_to.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

#include <QRegularExpression>

namespace scoreline::inline keys {

namespace {

/// `Monday 09:00` or `09:00`, or else what `parseOther` makes of it.
std::optional<Moment> momentIn(const QString& text, QDate today, QDate usualDay,
                               Result<Moment> (*parseOther)(const QString&))
{
    static const QRegularExpression form(R"(^(?:([A-Za-z]{3,9})\s+)?(\d\d?):(\d\d)$)");
    const QRegularExpressionMatch parts = form.match(text);
    if (const Result<Moment> other = parseOther(text); other || !parts.hasMatch()) {
        return valueOf(other);
    }
    QDate day = parts.hasCaptured(1) ? QDate() : usualDay;
    for (int back = 6; back >= 0 && parts.hasCaptured(1); --back) {
        day = today.addDays(-back).toString("dddd").startsWith(parts.captured(1), Qt::CaseInsensitive)
                  ? today.addDays(-back)
                  : day;
    }
    const QTime time(parts.captured(2).toInt(), parts.captured(3).toInt());
    return day.isValid() && time.isValid() ? std::optional<Moment>(toInstant(atClockTime(day, time)))
                                           : std::nullopt;
}

/// The error for a time, or an end of a range, that could be read in two ways.
std::optional<Error> ambiguityIn(const QString& place)
{
    for (const QString& end : place.split(" to ", Qt::SkipEmptyParts, Qt::CaseInsensitive)) {
        if (const Result<Moment> moment = parseMoment(end);
            !moment && moment.error().detail == ErrorDetail::AmbiguousInput) {
            return moment.error();
        }
    }
    return std::nullopt;
}

} // namespace

Task<MemberRow> findGoToTarget(Session& session, KeyFacts facts, QString place)
{
    static const QRegularExpression rankForm(R"(^\s*#\s*(\d[\d,]{0,18})\s*$)");
    const std::optional<MemberRow> named =
        co_await findMember(session, facts.key, unescapeBytes(place.toUtf8()));
    if (named) {
        co_return *named;
    }
    PageRequest request{.key = facts.key, .count = 1};
    const QRegularExpressionMatch rank = rankForm.match(place);
    const Result<Moment> moment = parseMoment(place);
    if (rank.hasMatch()) {
        request.offset = co_await parseInteger(rank.captured(1));
    } else if (facts.hasOneScore()) {
        const Command countBefore("ZLEXCOUNT", facts.key, "-",
                                  QByteArray('(' + unescapeBytes(place.toUtf8())));
        const Reply before = co_await session.client.call(countBefore);
        request.offset = before.integer;
    } else if (moment) {
        request.range.from = co_await session.clock.scoreOf(*moment, facts.codec);
    } else if (const std::optional<Error> ambiguity = ambiguityIn(place)) {
        co_return fail(*ambiguity);
    } else {
        co_return fail(ErrorKind::BadInput,
                       tr("\"%1\" is not a member, a time or a rank.").arg(previewText(place.toUtf8(), 60)),
                       tr("Give a member's whole name, a time such as now-5m or 2026-12-20T09:00Z, #120, or "
                          "a range such as Monday 09:00 to 10:00."));
    }
    const MemberPage page = co_await readPage(session, request);
    if (page.rows.isEmpty()) {
        co_return fail(ErrorKind::BadInput,
                       tr("There is no member at or after %1.").arg(previewText(place.toUtf8(), 60)),
                       tr("The set's size is %1, and ranks start at 0.").arg(countText(page.members)));
    }
    co_return page.rows.first();
}

std::optional<ScoreRange> parseRange(const QString& text, const Clock& clock, ScoreCodec codec)
{
    static const QRegularExpression form(R"(^\s*(?:from\s+)?(.+?)\s+to\s+(.+?)\s*$)",
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch ends = form.match(text);
    const QDate today = toDateTime(clock.runningTime()).date();
    const std::optional<Moment> from = momentIn(ends.captured(1), today, today, parseMoment);
    const auto* start = from ? std::get_if<Instant>(&*from) : nullptr;
    const std::optional<Moment> to = momentIn(
        ends.captured(2), today, start != nullptr ? toDateTime(*start).date() : today, parseRangeEnd);
    const std::optional<ScoreRange> range =
        from && to ? valueOf(clock.rangeOf(from, to, codec)) : std::nullopt;
    return range && range->from <= range->to ? range : std::nullopt;
}

Task<qint64> countAfter(Session& session, QByteArray key, double score)
{
    const Reply reply =
        co_await session.permissions.read(Command("ZCOUNT", key, exclusiveBound(score), "+inf"));
    co_return reply.integer;
}

} // namespace scoreline::inline keys
