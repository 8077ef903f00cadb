#include "models/keys/catalog/key_scan.h"

#include "models/base/values/glob.h"
#include "models/keys/patterns/queue_layout.h"

namespace scoreline::inline keys {
namespace {
constexpr int keysPerStep = 1000;

QByteArray globToScan(const QByteArray& match, const Policy& policy)
{
    const QByteArray narrowest = match == "*" && policy.scope.size() == 1 ? policy.scope.first() : match;
    // The trailing * also matches the companion keys of a matching queue.
    return narrowest.endsWith('*') ? narrowest : narrowest + '*';
}
} // namespace

KeyScan::KeyScan(Session& session, QByteArray match)
    : m_session(&session), m_match(std::move(match)),
      m_walk(CursorWalk::overKeys(globToScan(m_match, session.client.policy()), "zset"))
{
}

Task<QList<FoundKey>> KeyScan::step()
{
    const Policy policy = m_session->client.policy();
    if (m_walk.isAtStart()) {
        co_await m_resharding.read(m_session->client);
    }
    const Reply keys = co_await m_walk.step(m_session->client, keysPerStep);
    if (m_walk.isFinished()) {
        co_await m_resharding.read(m_session->client);
    }

    QList<FoundKey> found;
    for (const Reply& item : keys.items) {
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
    const QList<Command> reads = mapped(keys, [](const QByteArray& key) { return Command("ZCARD", key); });
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    co_return mapped(replies, [&](const Result<Reply>& reply) {
        return reply.map([](const Reply& count) { return count.integer; });
    });
}

} // namespace scoreline::inline keys
