#include "models/keys/timeline/member_page.h"

#include "models/base/values/number_text.h"

namespace scoreline::inline keys {
namespace {

Result<Done> validate(const PageRequest& request)
{
    if (request.startRank.value_or(request.offset) < 0) {
        return fail(ErrorKind::BadInput, tr("The rank is negative."), tr("Ranks start at 0."));
    }
    if (request.count < 1 || request.count > maxPageRows) {
        return fail(ErrorKind::BadInput, tr("The number of rows is out of range."),
                    tr("Use a number from 1 to %1.").arg(countText(maxPageRows)));
    }
    if (request.range.from > request.range.to) {
        return fail(ErrorKind::BadInput, tr("The range ends before it starts."),
                    tr("Give the earlier end first."));
    }
    return Done{};
}

/// With no range, the ranks are known beforehand, which saves a round trip.
Task<MemberPage> readPageOfWholeSet(Session& session, PageRequest request)
{
    const qint64 first = request.reversed ? -request.offset - request.count : request.offset;
    const QList<Command> reads{
        Command("ZCARD", request.key),
        Command("ZRANGE", request.key, first, first + request.count - 1, "WITHSCORES")};
    const QList<Reply> replies = co_await session.sizes.readAll(reads);
    MemberPage page{.members = replies[0].integer, .inRange = replies[0].integer, .offset = request.offset};
    qint64 rank = request.reversed ? std::max<qint64>(page.members + first, 0) : first;
    for (const Member& member : membersOf(replies[1])) {
        page.rows.append({rank++, member});
    }
    if (request.reversed) {
        std::reverse(page.rows.begin(), page.rows.end());
    }
    co_return page;
}

/// Each read is sized from the bytes that the previous one returned.
Task<MemberPage> fillRows(Session& session, PageRequest request, MemberPage page)
{
    MemberSizes& sizes = session.sizes;
    const qint64 wanted = std::min(request.count, page.inRange - page.offset);
    qint64 piece = sizes.fitting(request.key, wanted);
    qint64 done = 0;
    for (qint64 bytes = 0; done < wanted && bytes < maxBytesPerRead;) {
        const qint64 passed = page.offset + done;
        qint64 rank = page.below + (request.reversed ? page.inRange - passed - piece : passed);
        const Reply reply =
            co_await sizes.read(Command("ZRANGE", request.key, rank, rank + piece - 1, "WITHSCORES"));
        QList<MemberRow> rows;
        for (const Member& member : membersOf(reply)) {
            // Another client may have shifted the ranks between the reads.
            if (request.range.contains(member.score)) {
                rows.append({rank, member});
            }
            ++rank;
        }
        if (request.reversed) {
            std::reverse(rows.begin(), rows.end());
        }
        page.rows += rows;
        done += piece;
        bytes += reply.byteCount();
        const qint64 likeTheLast = std::max<qint64>(maxBytesPerRead * piece / (reply.byteCount() + 1), 1);
        piece = sizes.stepOf(request.key, std::min({wanted - done, 4 * piece, likeTheLast}), maxBytesPerRead);
    }
    page.isCut = done < wanted;
    co_return page;
}

} // namespace

Task<MemberPage> readPage(Session& session, PageRequest request)
{
    co_await validate(request);
    const QList<QByteArray> keys{request.key};
    co_await session.sizes.measure(keys);
    if (request.range == ScoreRange() && !request.startRank &&
        session.sizes.fitting(request.key, request.count) == request.count) {
        co_return co_await readPageOfWholeSet(session, request);
    }
    const QList<Command> counts{Command("ZCARD", request.key),
                                Command("ZCOUNT", request.key, "-inf", exclusiveBound(request.range.from)),
                                Command("ZCOUNT", request.key, request.range.from, request.range.to)};
    const QList<Reply> counted = co_await session.permissions.readAll(counts);
    MemberPage page{.members = counted[0].integer,
                    .inRange = counted[2].integer,
                    .below = counted[1].integer,
                    .offset = request.offset};
    if (request.startRank) {
        const qint64 fromLowest = *request.startRank - page.below;
        page.offset = std::max<qint64>(request.reversed ? page.inRange - 1 - fromLowest : fromLowest, 0);
    }
    co_return co_await fillRows(session, request, page);
}

Task<std::optional<MemberRow>> findMember(Session& session, QByteArray key, QByteArray member)
{
    const QList<Command> reads{Command("ZRANK", key, member), Command("ZSCORE", key, member)};
    const QList<Reply> replies = co_await session.permissions.readAll(reads);
    std::optional<MemberRow> row;
    if (const std::optional<double> score = replies[1].score(); score && !replies[0].isNil()) {
        row = MemberRow{replies[0].integer, {member, *score}};
    }
    co_return row;
}

} // namespace scoreline::inline keys
