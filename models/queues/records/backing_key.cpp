#include "models/queues/records/backing_key.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/server/redis/cursor_walk.h"

namespace scoreline::queues {
namespace {

constexpr qint64 maxUnorderedRows = 20'000;
constexpr qint64 scanStep = 2'000;
constexpr qint64 listStep = 200;
constexpr int maxSearchSteps = 50;
constexpr qint64 maxScannedMembers = scanStep * maxSearchSteps;
constexpr qint64 maxListedMembers = listStep * maxSearchSteps;
constexpr int shortSearchSteps = 3;
constexpr qint64 maxSearchedBytes = qint64{16} * 1024 * 1024;

/// Iterates over one backing key from its start.
struct KeyCursor {
    /// `glob` applies only where isMatchedByServer().
    explicit KeyCursor(BackingKey key, const QByteArray& glob = "*")
        : backingKey(std::move(key)),
          scan(Command(scanName(), backingKey.key), isMatchedByServer() ? glob : "*")
    {
    }

    [[nodiscard]] const char* scanName() const
    {
        if (backingKey.kind == BackingKey::Kind::HashValues) {
            return "HSCAN";
        }
        return backingKey.kind == BackingKey::Kind::Set ? "SSCAN" : "ZSCAN";
    }

    /// Only sets and sorted sets can be filtered with MATCH. Other types return every item.
    [[nodiscard]] bool isMatchedByServer() const
    {
        return backingKey.kind == BackingKey::Kind::Set || backingKey.kind == BackingKey::Kind::SortedSet;
    }

    /// A step is bounded by the bytes that the server scans, not only by the bytes that it returns.
    Command nextStep(const MemberSizes& sizes)
    {
        step = sizes.stepOf(backingKey.key, isMatchedByServer() ? scanStep : listStep);
        return backingKey.isList() ? backingKey.readRange(passed, step) : scan.nextCommand(step);
    }

    [[nodiscard]] bool isAtBound() const
    {
        return passed >= (isMatchedByServer() ? maxScannedMembers : maxListedMembers);
    }

    Result<QList<BackingKeyItem>> take(const Reply& reply)
    {
        QList<BackingKeyItem> items;
        passed += step;
        if (backingKey.isList()) {
            items = itemsOfRange(backingKey, passed - step, reply);
            hasEnded = reply.size() < step;
            return items;
        }
        const Result<Done> advanced = scan.advance(reply);
        hasEnded = !advanced || scan.isFinished();
        const Reply& found = reply.at(1);
        for (qsizetype index = 0; index < found.size();
             index += backingKey.kind == BackingKey::Kind::Set ? 1 : 2) {
            if (seen.contains(found.at(index).bytes)) {
                continue;
            }
            seen.insert(found.at(index).bytes);
            BackingKeyItem item{
                .key = backingKey.key,
                .member = found.at(index + (backingKey.kind == BackingKey::Kind::HashValues ? 1 : 0)).bytes};
            if (backingKey.kind == BackingKey::Kind::SortedSet) {
                item.score = found.at(index + 1).score();
            }
            items.append(item);
        }
        return advanced.map([&](Done) { return items; });
    }

    BackingKey backingKey;
    CursorWalk scan;
    /// A scan may return a member or a field more than once.
    QSet<QByteArray> seen;
    qint64 passed = 0;
    qint64 step = 0;
    bool hasEnded = false;
};

bool hasOrder(const BackingKey& backingKey)
{
    return backingKey.isList() || backingKey.kind == BackingKey::Kind::SortedSet;
}

Command firstReadOf(const BackingKeySlice& slice, const MemberSizes& sizes)
{
    return hasOrder(slice.backingKey) ? slice.backingKey.readRange(slice.first, slice.count)
                                      : KeyCursor(slice.backingKey).nextStep(sizes);
}

Task<Done> measureBackingKeys(MemberSizes& sizes, const QList<BackingKey>& backingKeys)
{
    const QList<Command> reads = mapped(backingKeys, [&](const BackingKey& backingKey) {
        return firstReadOf({backingKey, 0, 1}, sizes);
    });
    return sizes.measureFor(reads);
}

/// Truncates the page at the size limit for one read.
QList<BackingKeySlice> slicesThatFit(const QList<BackingKeySlice>& slices, const MemberSizes& sizes)
{
    QList<BackingKeySlice> kept;
    qint64 room = maxBytesPerRead;
    for (const BackingKeySlice& slice : slices) {
        const qint64 count = sizes.stepOf(slice.backingKey.key, slice.count, room);
        kept.append({slice.backingKey, slice.first, count});
        room -= sizes.bytesOf(slice.backingKey.key, count);
        if (count < slice.count || room <= 0) {
            break;
        }
    }
    return kept;
}

Task<QList<BackingKeyItem>> finishUnordered(QueueReader& reader, BackingKeySlice slice, Reply firstReply)
{
    KeyCursor walk(slice.backingKey);
    QList<BackingKeyItem> items = co_await walk.take(firstReply);
    for (int step = 1; !walk.hasEnded && items.size() < slice.first + slice.count; ++step) {
        if (slice.first >= maxUnorderedRows || step == maxSearchSteps) {
            co_return fail(ErrorKind::BadInput,
                           tr("%1 is unordered, so only its first %2 jobs can be listed.")
                               .arg(previewText(slice.backingKey.key), countText(maxUnorderedRows)),
                           tr("Find a job by its id."));
        }
        const Reply reply = co_await reader.readOne(walk.nextStep(reader.sizes()));
        const QList<BackingKeyItem> more = co_await walk.take(reply);
        items += more;
    }
    co_return items.mid(slice.first, slice.count);
}

} // namespace

Command BackingKey::readSize() const
{
    if (isList()) {
        return Command("LLEN", key);
    }
    if (kind == Kind::HashValues) {
        return Command("HLEN", key);
    }
    return Command(kind == Kind::Set ? "SCARD" : "ZCARD", key);
}

Command BackingKey::readRange(qint64 first, qint64 count) const
{
    if (kind == Kind::SortedSet) {
        return Command("ZRANGE", key, first, first + count - 1, "WITHSCORES");
    }
    return kind == Kind::ListTakenFromLeft ? Command("LRANGE", key, first, first + count - 1)
                                           : Command("LRANGE", key, -(first + count), -(first + 1));
}

Command BackingKey::readFirst(qint64 count) const
{
    return hasOrder(*this) ? readRange(0, count) : KeyCursor(*this).scan.nextCommand(count);
}

Command BackingKey::readLast(qint64 count) const
{
    if (kind == Kind::SortedSet) {
        return Command("ZRANGE", key, -count, -1, "WITHSCORES");
    }
    return kind == Kind::ListTakenFromLeft ? Command("LRANGE", key, -count, -1)
                                           : Command("LRANGE", key, 0, count - 1);
}

QList<BackingKeyItem> itemsIn(const BackingKey& backingKey, const Reply& reply)
{
    QList<BackingKeyItem> items = hasOrder(backingKey)
                                      ? itemsOfRange(backingKey, 0, reply)
                                      : KeyCursor(backingKey).take(reply).value_or(QList<BackingKeyItem>());
    for (BackingKeyItem& item : items) {
        item.place.reset();
    }
    return items;
}

QList<BackingKeyItem> itemsOfRange(const BackingKey& backingKey, qint64 first, const Reply& reply)
{
    QList<BackingKeyItem> items;
    if (backingKey.kind == BackingKey::Kind::SortedSet) {
        for (const Member& member : membersOf(reply)) {
            items.append({backingKey.key, member.name, member.score, first + items.size()});
        }
        return items;
    }
    for (qsizetype index = 0; index < reply.size(); ++index) {
        const qsizetype at =
            backingKey.kind == BackingKey::Kind::ListTakenFromLeft ? index : reply.size() - 1 - index;
        items.append({backingKey.key, reply.at(at).bytes, std::nullopt, first + index});
    }
    return items;
}

Task<QList<BackingKeyItem>> readSlices(QueueReader& reader, QList<BackingKeySlice> slices)
{
    const QList<BackingKey> backingKeys = mapped(slices, &BackingKeySlice::backingKey);
    co_await measureBackingKeys(reader.sizes(), backingKeys);
    slices = slicesThatFit(slices, reader.sizes());
    ReadBatch batch;
    for (qsizetype index = 0; index < slices.size(); ++index) {
        batch.request("slice", firstReadOf(slices[index], reader.sizes()), index);
    }
    const BatchReplies results = co_await reader.read(batch);
    QList<BackingKeyItem> items;
    for (qsizetype index = 0; index < slices.size(); ++index) {
        if (const std::optional<Error> failure = results.failure("slice", index)) {
            co_return fail(*failure);
        }
        const BackingKeySlice& slice = slices[index];
        const Reply& reply = results.at("slice", index);
        if (hasOrder(slice.backingKey)) {
            items += itemsOfRange(slice.backingKey, slice.first, reply);
        } else {
            const QList<BackingKeyItem> unordered = co_await finishUnordered(reader, slice, reply);
            items += unordered;
        }
    }
    co_return items;
}

Task<BackingKeySearch> searchBackingKeys(QueueReader& reader, QList<BackingKey> backingKeys, QByteArray part,
                                         std::function<bool(const QByteArray&)> fits, qint64 maxScannedBytes)
{
    const QByteArray glob = '*' + globForLiteral(part) + '*';
    const auto isWanted = [&](const BackingKeyItem& item) {
        return item.member.contains(part) && fits(item.member);
    };
    MemberSizes& sizes = reader.sizes();
    co_await measureBackingKeys(sizes, backingKeys);
    QList<KeyCursor> walks;
    for (const BackingKey& backingKey : std::as_const(backingKeys)) {
        walks.emplaceBack(backingKey, glob);
    }
    BackingKeySearch search;
    qint64 received = 0;
    qint64 scanned = 0;
    for (int step = 1; !walks.isEmpty() && received < maxSearchedBytes && scanned < maxScannedBytes; ++step) {
        ReadBatch batch;
        for (qsizetype index = 0; index < walks.size(); ++index) {
            batch.request("step", walks[index].nextStep(sizes), index);
            scanned += sizes.bytesOf(walks[index].backingKey.key, walks[index].step);
        }
        const BatchReplies results = co_await reader.read(batch);
        search.wasLong = step > shortSearchSteps || scanned > maxBatchBytes;
        for (qsizetype index = 0; index < walks.size(); ++index) {

            received += results.at("step", index).byteCount();
            const Result<QList<BackingKeyItem>> taken = walks[index].take(results.at("step", index));
            if (const std::optional<Error> failure = results.failure("step", index);
                !search.failure && (failure || !taken)) {
                search.failure = failure ? *failure : taken.error();
            }
            const QList<BackingKeyItem> items = taken.value_or(QList<BackingKeyItem>());
            if (const auto found = std::ranges::find_if(items, isWanted); found != items.end()) {
                search.found = *found;
                co_return search;
            }
        }
        walks.removeIf([](const KeyCursor& walk) { return walk.hasEnded; });
        search.gaveUp |= walks.removeIf([](const KeyCursor& walk) { return walk.isAtBound(); }) > 0;
    }
    search.gaveUp |= !walks.isEmpty();
    co_return search;
}

} // namespace scoreline::queues
