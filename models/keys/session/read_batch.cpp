#include "models/keys/session/read_batch.h"

namespace scoreline::inline keys {

const Reply& BatchReplies::at(const QByteArray& name, qsizetype index) const
{
    static const Reply nil;
    const auto found = m_replies.constFind({name, index});
    return found != m_replies.constEnd() && found->has_value() ? found->value() : nil;
}

std::optional<Error> BatchReplies::failure(const QByteArray& name, qsizetype index) const
{
    const auto found = m_replies.constFind({name, index});
    return found == m_replies.constEnd() || found->has_value() ? std::nullopt : std::optional(found->error());
}

std::optional<qint64> BatchReplies::count(const QByteArray& name, qsizetype index) const
{
    const Reply& reply = at(name, index);
    return reply.type == Reply::Type::Integer ? std::optional(reply.integer) : std::nullopt;
}

std::optional<qint64> BatchReplies::oversize(const QByteArray& name, qsizetype index) const
{
    const auto found = m_oversizes.constFind({name, index});
    return found == m_oversizes.constEnd() ? std::nullopt : std::optional(*found);
}

void ReadBatch::request(const QByteArray& name, Command command, qsizetype index)
{
    m_commands.append(std::move(command));
    m_destinations.append({.name = {name, index}});
}

void ReadBatch::requestField(const QByteArray& name, const QByteArray& hash, const QByteArray& field,
                             qint64 maxBytes, qsizetype index)
{
    request(name, Command("HSTRLEN", hash, field), index);
    m_destinations.last().maxFieldBytes = maxBytes;
}

void ReadBatch::request(Command command, Receiver receive)
{
    m_commands.append(std::move(command));
    m_destinations.append({.receive = std::move(receive)});
}

Task<BatchReplies> ReadBatch::send(MemberSizes& sizes)
{
    return send(std::bind_front(&MemberSizes::readEach, &sizes));
}

Task<BatchReplies> ReadBatch::send(Sender sender)
{
    BatchReplies results;
    while (!isEmpty()) {
        const QList<Command> commands = std::exchange(m_commands, {});
        const QList<Destination> destinations = std::exchange(m_destinations, {});
        const QList<Result<Reply>> replies = co_await sender(commands);
        Q_ASSERT(replies.size() == commands.size());
        for (qsizetype index = 0; index < replies.size(); ++index) {
            const auto& [name, maxFieldBytes, receive] = destinations[index];
            const Result<Reply>& reply = replies[index];
            if (receive) {
                receive(reply);
            } else if (!maxFieldBytes || !reply) {
                results.m_replies.insert(name, reply);
                results.m_firstError = reply || results.m_firstError ? results.m_firstError : reply.error();
            } else if (reply->integer > *maxFieldBytes) {
                results.m_oversizes.insert(name, reply->integer);
            } else if (reply->integer > 0) {
                const QList<QByteArray>& words = commands[index].arguments();
                request(name.first, Command("HGET", words[1], words[2]), name.second);
            }
        }
    }
    co_return results;
}

} // namespace scoreline::inline keys
