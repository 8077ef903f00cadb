#include "models/timeline/place_finder.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_parsing.h"

#include <QRegularExpression>

namespace scoreline {

Task<MemberRow> findPlace(Session& session, KeyFacts facts, QString place)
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
        request.offset = rank.captured(1).remove(u',').toLongLong();
    } else if (facts.hasOneScore()) {
        const Command countBefore("ZLEXCOUNT", facts.key, "-",
                                  QByteArray('(' + unescapeBytes(place.toUtf8())));
        const Reply before = co_await session.client.call(countBefore);
        request.offset = before.integer;
    } else if (moment) {
        request.range.from = co_await session.clock.scoreOf(*moment, facts.codec);
    } else {
        co_return fail(
            ErrorKind::BadInput,
            tr("\"%1\" is no member, time or rank.").arg(previewText(place.toUtf8(), 60)),
            tr("Give a member's whole name, a time such as now-5m or 2026-12-20T09:00Z, or #120."));
    }
    const MemberPage page = co_await readPage(session, request);
    if (page.rows.isEmpty()) {
        co_return fail(ErrorKind::BadInput,
                       tr("No member lies at or after %1.").arg(previewText(place.toUtf8(), 60)),
                       tr("The set has %1, and ranks start at 0.").arg(countText(page.members)));
    }
    co_return page.rows.first();
}

Task<qint64> countUpTo(Session& session, QByteArray key, double score)
{
    const Reply reply = co_await session.client.call(Command("ZCOUNT", key, "-inf", score));
    co_return reply.integer;
}

} // namespace scoreline
