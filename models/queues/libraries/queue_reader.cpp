#include "models/queues/libraries/queue_reader.h"

namespace scoreline::queues {
namespace {

constexpr qint64 largeReplyBytes = qint64{128} * 1024;
constexpr qint64 bytesPerCachedMillisecond = 256;
constexpr qint64 maxCacheMilliseconds = 10'000;

} // namespace

Task<BatchReplies> QueueReader::read(ReadBatch batch)
{
    const ReadBatch::Sender sender = std::bind_front(&QueueReader::send, this);
    co_return co_await batch.send(sender);
}

Task<Reply> QueueReader::readOne(Command command)
{
    const QList<Command> commands{std::move(command)};
    const QList<Result<Reply>> replies = co_await send(commands);
    co_return replies.first();
}

Task<QList<Result<Reply>>> QueueReader::send(QList<Command> commands)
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
    const QList<Result<Reply>> received = co_await sizes().readEach(sent);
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
