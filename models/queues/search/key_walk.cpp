#include "models/queues/search/key_walk.h"

#include "models/keys/import_export/rank_walk.h"
#include "models/queues/libraries/stream_group.h"
#include "models/queues/records/field_reader.h"
#include "models/server/redis/cursor_walk.h"

namespace scoreline::queues {
namespace {

constexpr qint64 maxJobsPerPage = 4000;
/// For members that may be whole jobs of any size.
constexpr qint64 firstWholeJobs = 16;
constexpr qint64 firstIds = 128;

ScoreRange scoresOf(const DescribedQueue& queue, const SearchedKey& key)
{
    if (!key.isByScore) {
        return {};
    }
    return {queue.scoreOf(key.lane, key.times.from),
            queue.lanes[key.lane].shown.codec.maxScoreAtSameTime(queue.scoreOf(key.lane, key.times.to))};
}

class SortedSetWalk : public KeyWalk {
public:
    SortedSetWalk(Client& client, QByteArray key, const RankWalk& walk)
        : m_client(client), m_key(std::move(key)), m_walk(walk)
    {
    }

    Task<QList<FoundJob>> nextPage() override
    {
        const Command read = m_walk.nextRead(m_key);
        const Reply reply = co_await m_client.call(read);
        const QList<Member> members = m_walk.take(reply);
        setFinished(m_walk.isFinished());
        co_return mapped(members, [this](const Member& member) {
            return FoundJob{.item = {m_key, member.name, member.score}};
        });
    }

private:
    Client& m_client;
    QByteArray m_key;
    RankWalk m_walk;
};

/// Starts at the end that producers add to, so that workers do not move its position. Each page overlaps the
/// one before, which shows how far producers have.
class ListWalk : public KeyWalk {
public:
    ListWalk(Client& client, const BackingKey& key, qint64 firstCount)
        : m_client(client), m_fromBack{key.kind == KeyKind::ListTakenFromLeft ? KeyKind::ListTakenFromRight
                                                                              : KeyKind::ListTakenFromLeft,
                                       key.key},
          m_count(firstCount, maxJobsPerPage)
    {
    }

    Task<QList<FoundJob>> nextPage() override
    {
        const qint64 wanted = m_count.count() + 1;
        const Command read = m_fromBack.readRange(m_place, wanted);
        const Reply reply = co_await m_client.call(read);
        m_count.adaptTo(reply.byteCount() / std::max<qint64>(reply.size(), 1));
        QList<BackingKeyItem> items = itemsOfRange(m_fromBack, m_place, reply);
        const auto overlap = std::ranges::find(items, m_last, &BackingKeyItem::member);
        if (m_last && overlap == items.end()) {
            co_await findLastAgain();
            co_return QList<FoundJob>();
        }
        items.remove(0, m_last ? overlap - items.begin() + 1 : 0);
        setFinished(reply.size() < wanted);
        if (!items.isEmpty()) {
            m_last = items.last().member;
        }
        m_place += std::max<qint64>(reply.size() - 1, 0);
        co_return mapped(items, [](const BackingKeyItem& item) { return FoundJob{.item = item}; });
    }

private:
    /// If it has left the list, the walk goes on from where it was.
    Task<Done> findLastAgain()
    {
        const bool isFromLeft = m_fromBack.kind == KeyKind::ListTakenFromLeft;
        const QList<Command> reads{Command("LPOS", m_fromBack.key, *m_last, "RANK", isFromLeft ? 1 : -1),
                                   m_fromBack.readSize()};
        const QList<Reply> replies = co_await m_client.callAll(reads);
        if (replies[0].isNil()) {
            m_last.reset();
        } else {
            m_place = isFromLeft ? replies[0].integer
                                 : std::max<qint64>(replies[1].integer - 1 - replies[0].integer, 0);
        }
        co_return Done{};
    }

    Client& m_client;
    BackingKey m_fromBack;
    AdaptiveCount m_count;
    qint64 m_place = 0;
    std::optional<QByteArray> m_last;
};

class UnorderedWalk : public KeyWalk {
public:
    UnorderedWalk(Client& client, BackingKey key, qint64 firstCount)
        : m_client(client), m_key(std::move(key)),
          m_scan(Command(m_key.kind == KeyKind::Set ? "SSCAN" : "HSCAN", m_key.key)),
          m_count(firstCount, maxJobsPerPage)
    {
    }

    Task<QList<FoundJob>> nextPage() override
    {
        const Reply found = co_await m_scan.step(m_client, m_count.count());
        setFinished(m_scan.isFinished());
        const qsizetype stride = m_key.kind == KeyKind::Set ? 1 : 2;
        m_count.adaptTo(stride * found.byteCount() / std::max<qint64>(found.size(), 1));
        QList<FoundJob> jobs;
        for (qsizetype index = 0; index < found.size(); index += stride) {
            const qsizetype before = m_seen.size();
            m_seen.insert(qHash(found.at(index).bytes));
            if (m_seen.size() > before) {
                jobs.append({.item = {m_key.key, found.at(index + stride - 1).bytes}});
            }
        }
        co_return jobs;
    }

private:
    Client& m_client;
    BackingKey m_key;
    CursorWalk m_scan;
    AdaptiveCount m_count;
    /// A scan may return an element more than once.
    QSet<std::size_t> m_seen;
};

class StreamWalk : public KeyWalk {
public:
    StreamWalk(Client& client, QueueAddress address, const CountedKey& key)
        : m_client(client), m_address(std::move(address)), m_isPending(key.searched.lane == PendingEntries),
          m_lastDelivered(key.lastDelivered), m_next(m_isPending ? "-" : "+")
    {
    }

    Task<QList<FoundJob>> nextPage() override
    {
        const QByteArray& stream = m_address.name;
        const qint64 wanted = m_count.count();
        const Command read = m_isPending ? Command("XPENDING", stream, m_address.group, m_next, "+", wanted)
                                         : Command("XREVRANGE", stream, m_next,
                                                   QByteArray('(' + m_lastDelivered), "COUNT", wanted);
        const Reply rows = co_await m_client.call(read);
        QList<Command> entryReads;
        for (qsizetype index = 0; m_isPending && index < rows.size(); ++index) {
            entryReads.append(
                Command("XRANGE", stream, rows.at(index).at(0).bytes, rows.at(index).at(0).bytes));
        }
        const QList<Reply> entries = co_await m_client.callAll(entryReads);
        QList<FoundJob> jobs;
        qint64 bytes = 0;
        for (const Reply& row : rows.items) {
            const QByteArray& id = row.at(0).bytes;
            const Reply& entry = m_isPending ? entries[jobs.size()].at(0) : row;
            jobs.append({.id = id,
                         .item = {stream, row.at(1).bytes, static_cast<double>(row.at(3).integer)},
                         .payload = entry.isNil() ? QByteArray() : jsonOfPairs(entry.at(1)),
                         .time = timeOfEntry(id)});
            bytes += entry.byteCount();
            m_next = '(' + id;
        }
        setFinished(rows.size() < wanted);
        m_count.adaptTo(bytes / std::max<qint64>(rows.size(), 1));
        co_return jobs;
    }

private:
    Client& m_client;
    QueueAddress m_address;
    bool m_isPending;
    QByteArray m_lastDelivered;
    QByteArray m_next;
    AdaptiveCount m_count{firstWholeJobs, maxJobsPerPage};
};

Result<CountedKey> countedStream(const SearchedKey& key, const Reply& groups, const QueueAddress& address)
{
    return groupIn(groups, address).map([&](const Reply& group) {
        const Reply& count = group.field(key.lane == PendingEntries ? "pending" : "lag");
        return CountedKey{key, count.isNil() ? std::nullopt : std::optional(count.integer), 0,
                          group.field("last-delivered-id").bytes};
    });
}

} // namespace

Task<QList<Result<CountedKey>>> countKeys(Session& session, DescribedQueue queue, QList<SearchedKey> keys)
{
    ReadBatch batch;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const BackingKey& key = keys[index].backingKey;
        const ScoreRange scores = scoresOf(queue, keys[index]);
        if (key.kind == KeyKind::Stream) {
            batch.request("jobs", Command("XINFO", "GROUPS", key.key), index);
        } else if (scores == ScoreRange()) {
            batch.request("jobs", key.readSize(), index);
        } else {
            batch.request("jobs", Command("ZCOUNT", key.key, scores.from, scores.to), index);
            batch.request("above", Command("ZCOUNT", key.key, exclusiveBound(scores.to), "+inf"), index);
        }
    }
    const BatchReplies replies = co_await batch.send(session.sizes);
    QList<Result<CountedKey>> counted;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        if (const std::optional<Error> failure = replies.failure("jobs", index)) {
            counted.append(fail(*failure));
        } else if (keys[index].backingKey.kind == KeyKind::Stream) {
            counted.append(countedStream(keys[index], replies.at("jobs", index), queue.address));
        } else {
            counted.append(
                CountedKey{keys[index], replies.count("jobs", index), replies.at("above", index).integer});
        }
    }
    co_return counted;
}

std::unique_ptr<KeyWalk> walkOver(Session& session, const DescribedQueue& queue, const CountedKey& key)
{
    const BackingKey& backingKey = key.searched.backingKey;
    const qint64 firstCount = queue.lanes[key.searched.lane].holdsWholeJobs() ? firstWholeJobs : firstIds;
    if (backingKey.kind == KeyKind::Stream) {
        return std::make_unique<StreamWalk>(session.client, queue.address, key);
    }
    if (backingKey.kind == KeyKind::SortedSet) {
        const RankWalk walk(scoresOf(queue, key.searched), key.above,
                            {.isReversed = true, .firstRows = firstCount, .maxRows = maxJobsPerPage});
        return std::make_unique<SortedSetWalk>(session.client, backingKey.key, walk);
    }
    if (backingKey.isList()) {
        return std::make_unique<ListWalk>(session.client, backingKey, firstCount);
    }
    return std::make_unique<UnorderedWalk>(session.client, backingKey, firstCount);
}

} // namespace scoreline::queues
