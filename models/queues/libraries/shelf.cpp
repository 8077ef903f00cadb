#include "models/queues/libraries/shelf.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"

#include <algorithm>

namespace scoreline::queues {
namespace {

constexpr qint64 deepestUnorderedRow = 20'000;
constexpr qint64 scanStep = 2'000;
constexpr qint64 listStep = 200;
constexpr int mostSearchSteps = 50;
constexpr qint64 mostScannedMembers = scanStep * mostSearchSteps;
constexpr qint64 mostListedMembers = listStep * mostSearchSteps;
constexpr int stepsOfAShortSearch = 3;
constexpr qint64 mostSearchedBytes = qint64{16} * 1024 * 1024;

/// A walk through one shelf from its start.
struct Walk {
    /// Only a set can be searched by the server. Everything else comes whole.
    [[nodiscard]] bool isMatchedByServer() const
    {
        return shelf.kind == Shelf::Kind::Set || shelf.kind == Shelf::Kind::SortedSet;
    }

    /// A step is bounded by the bytes that the server has to look through, and not only by what it sends.
    Command nextStep(const QByteArray& glob, const MemberSizes& sizes)
    {
        step = sizes.stepOf(shelf.key, isMatchedByServer() ? scanStep : listStep);
        if (shelf.isList()) {
            return shelf.readRange(passed, step);
        }
        if (shelf.kind == Shelf::Kind::HashValues) {
            return Command("HSCAN", shelf.key, cursor, "COUNT", step);
        }
        return Command(shelf.kind == Shelf::Kind::Set ? "SSCAN" : "ZSCAN", shelf.key, cursor, "MATCH", glob,
                       "COUNT", step);
    }

    [[nodiscard]] bool isAtBound() const
    {
        return passed >= (isMatchedByServer() ? mostScannedMembers : mostListedMembers);
    }

    QList<ShelfItem> take(const Reply& reply)
    {
        QList<ShelfItem> items;
        passed += step;
        if (shelf.isList()) {
            items = itemsOfRange(shelf, passed - step, reply);
            hasEnded = reply.size() < step;
            return items;
        }
        cursor = reply.at(0).bytes;
        hasEnded = cursor == "0" || cursor.isEmpty();
        const Reply& found = reply.at(1);
        for (qsizetype index = 0; index < found.size(); index += shelf.kind == Shelf::Kind::Set ? 1 : 2) {
            ShelfItem item{.key = shelf.key,
                           .member = found.at(index + (shelf.kind == Shelf::Kind::HashValues ? 1 : 0)).bytes};
            if (shelf.kind == Shelf::Kind::SortedSet) {
                item.score = found.at(index + 1).score();
            }
            items.append(item);
        }
        return items;
    }

    Shelf shelf;
    QByteArray cursor = "0";
    qint64 passed = 0;
    qint64 step = 0;
    bool hasEnded = false;
};

bool hasOrder(const Shelf& shelf)
{
    return shelf.isList() || shelf.kind == Shelf::Kind::SortedSet;
}

Command firstReadOf(const ShelfSlice& slice, const MemberSizes& sizes)
{
    return hasOrder(slice.shelf) ? slice.shelf.readRange(slice.first, slice.count)
                                 : Walk{slice.shelf}.nextStep("*", sizes);
}

Task<Done> measureShelves(MemberSizes& sizes, const QList<Shelf>& shelves)
{
    QList<Command> reads;
    for (const Shelf& shelf : shelves) {
        reads.append(firstReadOf({shelf, 0, 1}, sizes));
    }
    return sizes.measureFor(reads);
}

/// Ends the page where its members come to what one read may bring.
QList<ShelfSlice> slicesThatFit(const QList<ShelfSlice>& slices, const MemberSizes& sizes)
{
    QList<ShelfSlice> kept;
    qint64 room = mostBytesPerRead;
    for (const ShelfSlice& slice : slices) {
        const qint64 count = sizes.stepOf(slice.shelf.key, slice.count, room);
        kept.append({slice.shelf, slice.first, count});
        room -= sizes.bytesOf(slice.shelf.key, count);
        if (count < slice.count || room <= 0) {
            break;
        }
    }
    return kept;
}

Task<QList<ShelfItem>> finishUnordered(QueueReader& reader, ShelfSlice slice, Reply firstReply)
{
    Walk walk{slice.shelf};
    QList<ShelfItem> items = walk.take(firstReply);
    for (int step = 1; !walk.hasEnded && items.size() < slice.first + slice.count; ++step) {
        if (slice.first >= deepestUnorderedRow || step == mostSearchSteps) {
            co_return fail(ErrorKind::BadInput,
                           tr("%1 has no order, so only its first %2 jobs can be listed.")
                               .arg(previewText(slice.shelf.key), countText(deepestUnorderedRow)),
                           tr("Find a job by its id."));
        }
        const Reply reply = co_await reader.readOne(walk.nextStep("*", reader.sizes()));
        items += walk.take(reply);
    }
    co_return items.mid(slice.first, slice.count);
}

} // namespace

Command Shelf::readSize() const
{
    if (isList()) {
        return Command("LLEN", key);
    }
    if (kind == Kind::HashValues) {
        return Command("HLEN", key);
    }
    return Command(kind == Kind::Set ? "SCARD" : "ZCARD", key);
}

Command Shelf::readRange(qint64 first, qint64 count) const
{
    if (kind == Kind::SortedSet) {
        return Command("ZRANGE", key, first, first + count - 1, "WITHSCORES");
    }
    return kind == Kind::ListTakenFromLeft ? Command("LRANGE", key, first, first + count - 1)
                                           : Command("LRANGE", key, -(first + count), -(first + 1));
}

QList<ShelfItem> itemsOfRange(const Shelf& shelf, qint64 first, const Reply& reply)
{
    QList<ShelfItem> items;
    if (shelf.kind == Shelf::Kind::SortedSet) {
        for (const Member& member : membersOf(reply)) {
            items.append({shelf.key, member.name, member.score, first + items.size()});
        }
        return items;
    }
    for (qsizetype index = 0; index < reply.size(); ++index) {
        const qsizetype at = shelf.kind == Shelf::Kind::ListTakenFromLeft ? index : reply.size() - 1 - index;
        items.append({shelf.key, reply.at(at).bytes, std::nullopt, first + index});
    }
    return items;
}

Task<QList<ShelfItem>> readSlices(QueueReader& reader, QList<ShelfSlice> slices)
{
    QList<Shelf> shelves;
    for (const ShelfSlice& slice : std::as_const(slices)) {
        shelves.append(slice.shelf);
    }
    co_await measureShelves(reader.sizes(), shelves);
    slices = slicesThatFit(slices, reader.sizes());
    Questions questions;
    for (qsizetype index = 0; index < slices.size(); ++index) {
        questions.ask("slice", firstReadOf(slices[index], reader.sizes()), index);
    }
    const Answers answers = co_await reader.read(questions);
    QList<ShelfItem> items;
    for (qsizetype index = 0; index < slices.size(); ++index) {
        if (const std::optional<Error> failure = answers.failure("slice", index)) {
            co_return fail(*failure);
        }
        const ShelfSlice& slice = slices[index];
        const Reply& reply = answers.at("slice", index);
        if (hasOrder(slice.shelf)) {
            items += itemsOfRange(slice.shelf, slice.first, reply);
        } else {
            const QList<ShelfItem> unordered = co_await finishUnordered(reader, slice, reply);
            items += unordered;
        }
    }
    co_return items;
}

Task<ShelfSearch> searchShelves(QueueReader& reader, QList<Shelf> shelves, QByteArray part,
                                std::function<bool(const QByteArray&)> fits, qint64 mostScannedBytes)
{
    const QByteArray glob = '*' + globForLiteral(part) + '*';
    const auto isWanted = [&](const ShelfItem& item) {
        return item.member.contains(part) && fits(item.member);
    };
    MemberSizes& sizes = reader.sizes();
    co_await measureShelves(sizes, shelves);
    QList<Walk> walks;
    for (const Shelf& shelf : std::as_const(shelves)) {
        walks.append(Walk{shelf});
    }
    ShelfSearch search;
    qint64 received = 0;
    qint64 scanned = 0;
    for (int step = 1; !walks.isEmpty() && received < mostSearchedBytes && scanned < mostScannedBytes;
         ++step) {
        Questions questions;
        for (qsizetype index = 0; index < walks.size(); ++index) {
            questions.ask("step", walks[index].nextStep(glob, sizes), index);
            scanned += sizes.bytesOf(walks[index].shelf.key, walks[index].step);
        }
        const Answers answers = co_await reader.read(questions);
        search.wasLong = step > stepsOfAShortSearch || scanned > mostBatchBytes;
        for (qsizetype index = 0; index < walks.size(); ++index) {
            search.failure = search.failure ? search.failure : answers.failure("step", index);
            received += answers.at("step", index).byteCount();
            const QList<ShelfItem> items = walks[index].take(answers.at("step", index));
            if (const auto found = std::find_if(items.begin(), items.end(), isWanted); found != items.end()) {
                search.found = *found;
                co_return search;
            }
        }
        walks.removeIf([](const Walk& walk) { return walk.hasEnded; });
        search.gaveUp |= walks.removeIf([](const Walk& walk) { return walk.isAtBound(); }) > 0;
    }
    search.gaveUp |= !walks.isEmpty();
    co_return search;
}

} // namespace scoreline::queues
