#include "models/keys/console/range_preview.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/console/paste_reader.h"

namespace scoreline::inline keys {
namespace {

constexpr qint64 maxNamesPreviewed = 3;
constexpr qsizetype maxPreviewedLineLength = 2000;

/// In ascending order, without `end`.
struct RankSpan {
    qint64 start = 0;
    qint64 end = 0;
};

bool isValidBound(RangeQuery::By by, const QByteArray& bound)
{
    if (by == RangeQuery::By::Lex) {
        return bound == "-" || bound == "+" || bound.startsWith('(') || bound.startsWith('[');
    }
    return by == RangeQuery::By::Score ? scoreOfBound(bound).has_value()
                                       : QByteArray::number(bound.toLongLong()) == bound;
}

/// Counts the members that come before the range.
Command countBefore(const RangeQuery& query)
{
    const QByteArray& start = query.minimum;
    if (query.by == RangeQuery::By::Score) {
        return query.countBetween("-inf", start.startsWith('(') ? start.mid(1) : QByteArray('(' + start));
    }
    if (start == "-" || start == "+") {
        return query.countBetween("-", start);
    }
    return query.countBetween("-", (start.startsWith('(') ? '[' : '(') + start.mid(1));
}

Task<RankSpan> ranksOf(Session& session, RangeQuery query)
{
    if (query.by != RangeQuery::By::Rank) {
        const QList<Command> reads{countBefore(query), query.countBetween(query.minimum, query.maximum)};
        const QList<Reply> counts = co_await session.client.callAll(reads);
        co_return RankSpan{counts[0].integer, counts[0].integer + counts[1].integer};
    }
    const Reply members = co_await session.client.call(Command("ZCARD", query.key));
    const qint64 size = members.integer;
    const auto fromStart = [size](const QByteArray& rank) {
        return boundedNumber(rank) + (boundedNumber(rank) < 0 ? size : 0);
    };
    const qint64 start = std::clamp<qint64>(fromStart(query.minimum), 0, size);
    const qint64 end = std::clamp(fromStart(query.maximum) + 1, start, size);
    co_return query.isReversed ? RankSpan{size - end, size - start} : RankSpan{start, end};
}

RankSpan withLimitOf(const RangeQuery& query, RankSpan ranks)
{
    const qint64 size = ranks.end - ranks.start;
    const qint64 skipped = query.offset < 0 ? size : std::min(query.offset, size);
    const qint64 taken = std::min(query.count.value_or(size), size - skipped);
    const qint64 start = query.isReversed ? ranks.end - skipped - taken : ranks.start + skipped;
    return {start, start + taken};
}

} // namespace

QString RangePreview::text() const
{
    const QString form = QStringList{tr("your command would return %1"), tr("your command would count %1"),
                                     tr("your command would remove %1")}
                             .at(static_cast<qsizetype>(effect));
    const QStringList shown = mapped(names, [](const QByteArray& name) { return previewText(name, 24); });
    if (count == 0) {
        return form.arg(tr("nothing"));
    }
    return form.arg(shown.isEmpty() ? membersText(count) : shown.join(", "));
}

std::optional<RangeQuery> typedRangeIn(const QString& line)
{
    const Paste paste = line.size() <= maxPreviewedLineLength ? readPaste(line).value_or(Paste()) : Paste();
    std::optional<RangeQuery> query =
        paste.commands.size() == 1 ? rangeQueryOf(paste.commands.first()) : std::nullopt;
    if (query && !(isValidBound(query->by, query->minimum) && isValidBound(query->by, query->maximum))) {
        query.reset();
    }
    return query;
}

Task<RangePreview> previewRange(Session& session, RangeQuery query)
{
    const RankSpan whole = co_await ranksOf(session, query);
    const auto [start, end] = withLimitOf(query, whole);
    RangePreview preview{.effect = query.effect, .count = end - start};
    if (preview.count > 0) {
        const bool isFew = preview.count <= maxNamesPreviewed;
        const QList<Command> reads{Command("ZRANGE", query.key, start, isFew ? end - 1 : start, "WITHSCORES"),
                                   Command("ZRANGE", query.key, end - 1, end - 1, "WITHSCORES")};
        const QList<Reply> replies = co_await session.client.callAll(reads);
        const QList<Member> first = membersOf(replies[0]);
        preview.scores = ScoreRange{first.value(0).score, membersOf(replies[1]).value(0).score};
        preview.names = mapped(isFew ? first : QList<Member>(), &Member::name);
    }
    if (query.isReversed) {
        std::reverse(preview.names.begin(), preview.names.end());
    }
    if (query.by == RangeQuery::By::Score && preview.count == whole.end - whole.start) {
        const ScoreRange typed{scoreOfBound(query.minimum).value_or(0),
                               scoreOfBound(query.maximum).value_or(0)};
        preview.scores = typed.from <= typed.to ? std::optional(typed) : std::nullopt;
    }
    co_return preview;
}

} // namespace scoreline::inline keys
