#include "models/traces/replay/write_log.h"

#include "models/server/redis/cursor_walk.h"
#include "models/server/redis/replayed_moment.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr qint64 minWritesBetweenCheckpoints = 4000;
/// Checkpoints are spaced by their size, so that all of them cost less than the writes between them.
constexpr qint64 dumpBytesPerWrite = 32;
constexpr qint64 writesPerKey = 2;
constexpr qint64 keysPerDump = 500;

void append(BinaryWriter& writer, qint64 position, const Command& command)
{
    writer.numbers(position);
    writer.list(command.arguments(), [&](const QByteArray& word) { writer.bytes(word); });
}

} // namespace

void WriteLog::add(qint64 position, const Command& write)
{
    append(m_unsaved, position, write);
    m_lastPosition = position;
    --m_writesToCheckpoint;
}

Task<Done> WriteLog::save()
{
    if (m_unsaved.size() > 0) {
        co_await m_blocks.append(m_unsaved.take());
        m_blockEnds.append(m_lastPosition);
    }
    m_position = m_lastPosition;
    if (m_writesToCheckpoint < 0) {
        co_await takeCheckpoint();
    }
    co_return Done{};
}

Task<Done> WriteLog::takeCheckpoint()
{
    Checkpoint checkpoint{m_lastPosition, m_dumps.size(), 0, m_blocks.size()};
    m_writesToCheckpoint = minWritesBetweenCheckpoints;
    for (CursorWalk walk = CursorWalk::overKeys("*"); !walk.isFinished(); ++checkpoint.dumpCount) {
        const Reply keys = co_await walk.step(m_server.client(), keysPerDump);
        QList<Command> reads;
        for (const Reply& key : keys.items) {
            reads << Command("DUMP", key.bytes) << Command("PTTL", key.bytes);
        }
        const QList<Reply> replies = co_await m_server.client().callAll(reads);
        BinaryWriter dumps;
        for (qsizetype index = 0; index < keys.size(); ++index) {
            const qint64 ttl = replies[2 * index + 1].integer;
            const qint64 expiry = ttl < 0 ? 0 : ReplayedMoment::storedExpiry(ReplayedMoment::deadlineOf(ttl));
            append(dumps, 0,
                   Command("RESTORE", keys.at(index).bytes, expiry, replies[2 * index].bytes, "REPLACE",
                           "ABSTTL"));
        }
        m_writesToCheckpoint += dumps.size() / dumpBytesPerWrite + keys.size() * writesPerKey;
        co_await m_dumps.append(dumps.take());
    }
    m_checkpoints.append(checkpoint);
    co_return Done{};
}

Task<Done> WriteLog::moveTo(qint64 position)
{
    const Checkpoint nearest = *std::prev(
        std::ranges::upper_bound(std::as_const(m_checkpoints), position, {}, &Checkpoint::position));
    const std::optional<qint64> from = std::exchange(m_position, std::nullopt);
    if (!from || *from > position || *from < nearest.position - minWritesBetweenCheckpoints) {
        co_return co_await rebuild(nearest, position);
    }
    qsizetype block = std::ranges::upper_bound(std::as_const(m_blockEnds), *from) - m_blockEnds.cbegin();
    for (; block < m_blocks.size() && m_blockEnds.value(block - 1) <= position; ++block) {
        co_await run(m_server.client(), m_blocks.at(block), *from, position);
    }
    m_position = position;
    co_return Done{};
}

Task<Done> WriteLog::replayFromStart(qint64 position)
{
    return rebuild(Checkpoint(), position);
}

/// In the spare database, so that a view never reads half a state.
Task<Done> WriteLog::rebuild(Checkpoint from, qint64 position)
{
    Client& spare = m_server.spareClient();
    co_await spare.call(Command("FLUSHDB", "ASYNC"));
    for (qsizetype dump = 0; dump < from.dumpCount; ++dump) {
        co_await run(spare, m_dumps.at(from.firstDump + dump), -1, 0);
    }
    for (qsizetype block = from.nextBlock;
         block < m_blocks.size() && m_blockEnds.value(block - 1) <= position; ++block) {
        co_await run(spare, m_blocks.at(block), -1, position);
    }
    co_await spare.call(Command("SWAPDB", 0, 1));
    m_position = position;
    co_return Done{};
}

Task<Done> WriteLog::run(Client& client, Result<QByteArray> block, qint64 after, qint64 upTo)
{
    const QByteArray bytes = co_await block;
    QList<Command> writes;
    for (BinaryReader reader(bytes); !reader.isAtEnd();) {
        qint64 position = 0;
        QList<QByteArray> words;
        reader.numbers(position);
        if (position > upTo) {
            break;
        }
        reader.list(words, [&](QByteArray& word) { reader.bytes(word); });
        if (position > after) {
            writes.append(Command(std::move(words)));
        }
    }
    co_await client.callAll(std::move(writes));
    co_return Done{};
}

} // namespace scoreline::traces
