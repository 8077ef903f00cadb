#include "models/queues/libraries/queue_reader.h"

namespace scoreline::queues {
namespace {

using namespace std::chrono_literals;

constexpr auto retryAfterDenial = 5min;
constexpr qint64 largeReplyBytes = qint64{128} * 1024;
constexpr qint64 bytesPerCachedMillisecond = 256;
constexpr qint64 maxCacheMilliseconds = 10'000;

QList<QByteArray> denialOfCommand(const Command& command)
{
    return {"denied command", command.name()};
}

QList<QByteArray> denialOfKey(const Command& command)
{
    return QList<QByteArray>{"denied key"} + command.keys().value_or(QList<QByteArray>());
}

} // namespace

void QueueReads::request(const QByteArray& name, Command command, qsizetype index)
{
    m_reads.append({{name, index}, std::move(command), std::nullopt});
}

void QueueReads::requestField(const QByteArray& name, const RecordLocation& place, qsizetype index,
                              qint64 maxBytes)
{
    m_reads.append({{name, index}, Command("HSTRLEN", place.key, *place.field), maxBytes});
}

const Reply& QueueReplies::at(const QByteArray& name, qsizetype index) const
{
    static const Reply nil;
    const auto found = m_replies.constFind({name, index});
    return found != m_replies.constEnd() && found->has_value() ? found->value() : nil;
}

std::optional<Error> QueueReplies::failure(const QByteArray& name, qsizetype index) const
{
    const auto found = m_replies.constFind({name, index});
    return found == m_replies.constEnd() || found->has_value() ? std::nullopt : std::optional(found->error());
}

std::optional<qint64> QueueReplies::count(const QByteArray& name, qsizetype index) const
{
    const Reply& reply = at(name, index);
    return reply.type == Reply::Type::Integer ? std::optional(reply.integer) : std::nullopt;
}

std::optional<qint64> QueueReplies::oversize(const QByteArray& name, qsizetype index) const
{
    const auto found = m_oversizes.constFind({name, index});
    return found == m_oversizes.constEnd() ? std::nullopt : std::optional(*found);
}

Task<QueueReplies> QueueReader::read(QueueReads batch)
{
    QList<Command> commands;
    for (const QueueReads::NamedRead& entry : std::as_const(batch.m_reads)) {
        commands.append(entry.command);
    }
    const QList<Result<Reply>> replies = co_await send(std::exchange(commands, {}));
    QueueReplies results;
    QList<ReadName> fields;
    for (qsizetype index = 0; index < replies.size(); ++index) {
        const QueueReads::NamedRead& entry = batch.m_reads.at(index);
        const Result<Reply>& reply = replies[index];
        if (!entry.maxBytes || !reply) {
            results.m_replies.insert(entry.name, reply);
        } else if (reply->integer > *entry.maxBytes) {
            results.m_oversizes.insert(entry.name, reply->integer);
        } else if (reply->integer > 0) {
            fields.append(entry.name);
            commands.append(Command("HGET", entry.command.arguments()[1], entry.command.arguments()[2]));
        }
    }
    const QList<Result<Reply>> values = co_await send(commands);
    for (qsizetype index = 0; index < values.size(); ++index) {
        results.m_replies.insert(fields[index], values[index]);
    }
    co_return results;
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
        const std::optional<Result<Reply>> known = findCached(command);
        if (!known) {
            places.append(replies.size());
            sent.append(command);
        }
        replies.append(known.value_or(Reply()));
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

std::optional<Result<Reply>> QueueReader::findCached(const Command& command) const
{
    if (m_cache.isEmpty()) {
        return std::nullopt;
    }
    for (const QList<QByteArray>& name :
         {denialOfCommand(command), denialOfKey(command), command.arguments()}) {
        if (const auto found = m_cache.constFind(name); found != m_cache.constEnd()) {
            return found->reply;
        }
    }
    return std::nullopt;
}

void QueueReader::cacheReply(const Command& command, const Result<Reply>& reply)
{
    if (reply) {
        const qint64 bytes = reply->byteCount() + command.arguments().value(2).size();
        if (bytes > largeReplyBytes) {
            const qint64 cacheMs = std::min(bytes / bytesPerCachedMillisecond, maxCacheMilliseconds);
            m_cache.insert(command.arguments(), {reply, QDeadlineTimer(cacheMs)});
        }
    } else if (reply.error().kind == ErrorKind::CommandDenied) {
        m_cache.insert(denialOfCommand(command), {reply, QDeadlineTimer(retryAfterDenial)});
    } else if (reply.error().kind == ErrorKind::KeyDenied) {
        m_cache.insert(denialOfKey(command), {reply, QDeadlineTimer(retryAfterDenial)});
    }
}

} // namespace scoreline::queues
