#include "models/keys/catalog/key_scan.h"

#include "models/base/values/glob.h"
#include "models/keys/patterns/queue_layout.h"

namespace scoreline::inline keys {
namespace {
constexpr int keysPerStep = 1000;
} // namespace

KeyScan::KeyScan(Session& session, QByteArray match) : m_session(&session), m_match(std::move(match)) {}

Task<QList<FoundKey>> KeyScan::step()
{
    const Policy policy = m_session->client.policy();
    const QByteArray narrowest = m_match == "*" && policy.scope.size() == 1 ? policy.scope.first() : m_match;
    // The trailing * also matches the companion keys of a matching queue.
    const QByteArray asked = narrowest.endsWith('*') ? narrowest : narrowest + '*';
    if (m_cursor == "0") {
        co_await m_resharding.read(m_session->client);
    }
    const Reply reply = co_await m_session->client.call(
        Command("SCAN", m_cursor, "MATCH", asked, "COUNT", keysPerStep, "TYPE", "zset"));
    m_cursor = reply.at(0).bytes;
    m_finished = m_cursor == "0" || m_cursor.isEmpty();
    if (m_finished) {
        co_await m_resharding.read(m_session->client);
    }

    QList<FoundKey> found;
    for (const Reply& item : reply.at(1).items) {
        const std::optional<QByteArray> queue = ownerQueue(item.bytes);
        const QByteArray key = queue.value_or(item.bytes);
        if (policy.covers(key) && globMatches(m_match, key)) {
            found.append({key, queue.has_value()});
        }
    }
    co_return found;
}

Task<QList<Result<qint64>>> countMembers(Session& session, QList<QByteArray> keys)
{
    QList<Command> reads;
    for (const QByteArray& key : keys) {
        reads.append(Command("ZCARD", key));
    }
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);
    QList<Result<qint64>> counts;
    for (const Result<Reply>& reply : replies) {
        counts.append(reply.map([](const Reply& count) { return count.integer; }));
    }
    co_return counts;
}

} // namespace scoreline::inline keys
