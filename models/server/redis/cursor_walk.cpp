#include "models/server/redis/cursor_walk.h"

namespace scoreline::inline server {

CursorWalk CursorWalk::overKeys(QByteArray match, QByteArray type)
{
    CursorWalk walk(Command("SCAN"), std::move(match));
    walk.m_type = std::move(type);
    return walk;
}

Task<Reply> CursorWalk::step(Client& client, qint64 count)
{
    const Reply reply = co_await client.call(nextCommand(count));
    co_await advance(reply);
    co_return reply.at(1);
}

Command CursorWalk::nextCommand(qint64 count) const
{
    Q_ASSERT(count > 0);
    Command read = m_scan;
    read.add(m_cursor);
    if (m_match != "*") {
        read.add("MATCH", m_match);
    }
    read.add("COUNT", count);
    if (!m_type.isEmpty()) {
        read.add("TYPE", m_type);
    }
    return read;
}

Result<Done> CursorWalk::advance(const Reply& reply)
{
    const QByteArray& next = reply.at(0).bytes;
    if (next != "0" && (next == m_cursor || next.isEmpty())) {
        return fail(ErrorKind::ServerRefused, tr("The server's scan cursor does not advance."),
                    tr("Connect to the server itself, not through a proxy."));
    }
    m_cursor = next;
    m_isFinished = next == "0";
    return Done{};
}

} // namespace scoreline::inline server
