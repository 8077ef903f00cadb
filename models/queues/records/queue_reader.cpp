#include "models/queues/records/queue_reader.h"

#include <cmath>

namespace scoreline::queues {
namespace {

constexpr qint64 largeReplyBytes = qint64{128} * 1024;
constexpr qint64 bytesPerCachedMillisecond = 256;
constexpr qint64 maxCacheMilliseconds = 10'000;

} // namespace

Task<BatchReplies> QueueReader::read(ReadBatch batch)
{
    const ReadBatch::Sender sender = std::bind_front(&QueueReader::send, this, true);
    co_return co_await batch.send(sender);
}

Task<BatchReplies> QueueReader::readUnmeasured(ReadBatch batch)
{
    const ReadBatch::Sender sender = std::bind_front(&QueueReader::send, this, false);
    co_return co_await batch.send(sender);
}

Task<Reply> QueueReader::readOne(Command command)
{
    const QList<Command> commands{std::move(command)};
    const QList<Result<Reply>> replies = co_await send(true, commands);
    co_return replies.first();
}

double QueueReader::realNow() const
{
    return static_cast<double>(m_session.clock.runningMilliseconds());
}

void QueueReader::setKnownQueues(const QList<QueueAddress>& queues)
{
    m_knownQueues.clear();
    for (const QueueAddress& queue : queues) {
        if (!queue.isInstallation()) {
            m_knownQueues[queue.installation()].append(queue.name);
        }
    }
    busyQueues.intersect({queues.begin(), queues.end()});
}

void QueueReader::finishSharedRead(const QByteArray& name, const Result<std::any>& result)
{
    // A waiting task may destroy this reader.
    const std::shared_ptr<SharedRead> finished = m_sharedReads.take(name);
    for (const Completion<std::any>& waiter : std::as_const(finished->waiting)) {
        waiter.resolve(result);
    }
}

Task<QList<Result<Reply>>> QueueReader::send(bool measures, QList<Command> commands)
{
    for (auto cached = m_cache.begin(); cached != m_cache.end();) {
        cached = cached->until.hasExpired() ? m_cache.erase(cached) : std::next(cached);
    }
    QList<Result<Reply>> replies;
    QList<Command> sent;
    QList<qsizetype> places;
    for (const Command& command : std::as_const(commands)) {
        if (!m_cache.contains(command.arguments())) {
            places.append(replies.size());
            sent.append(command);
        }
        replies.append(m_cache.value(command.arguments()).reply);
    }
    if (measures) {
        co_await sizes().measureFor(sent);
    }
    const QList<Result<Reply>> received = co_await sizes().readEachMeasured(sent);
    for (qsizetype index = 0; index < received.size(); ++index) {
        if (!received[index] && received[index].error().kind == ErrorKind::Unreachable) {
            co_return fail(received[index].error());
        }
        cacheReply(sent[index], received[index]);
        replies[places[index]] = received[index];
    }
    co_return replies;
}

void QueueReader::cacheReply(const Command& command, const Result<Reply>& reply)
{
    const qint64 bytes = reply ? reply->byteCount() + command.arguments().value(2).size() : 0;
    if (bytes > largeReplyBytes) {
        const qint64 cacheMs = std::min(bytes / bytesPerCachedMillisecond, maxCacheMilliseconds);
        m_cache.insert(command.arguments(), {*reply, QDeadlineTimer(cacheMs)});
    }
}

} // namespace scoreline::queues
