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
      m_walk(CursorWalk::overKeys(globToScan(m_match, session.client.policy()), "zset")),
      m_allKeys(CursorWalk::overKeys(globToScan(m_match, session.client.policy()))),
      m_streams(CursorWalk::overKeys(globToScan(m_match, session.client.policy()), "stream"))
{
}

Task<QList<FoundKey>> KeyScan::step()
{
    if (m_walk.isAtStart()) {
        co_await m_resharding.read(m_session->client);
    }
    const Reply keys = co_await m_walk.step(m_session->client, keysPerStep);
    m_isFinished = m_walk.isFinished();
    if (m_isFinished) {
        co_await m_resharding.read(m_session->client);
    }
    co_return sortedSetsIn(keys);
}

Task<ScanStep> KeyScan::stepAllTypes()
{
    ScanStep step{.isFirst = m_walk.isAtStart()};
    if (step.isFirst) {
        co_await m_resharding.read(m_session->client);
    }
    Reply sortedSets;
    // A table that is rehashed between two of the commands gives them different cursors.
    QList<std::pair<CursorWalk*, Reply*>> walks{
        {&m_allKeys, &step.allKeys}, {&m_walk, &sortedSets}, {&m_streams, &step.streams}};
    const auto isFinished = [](const auto& walk) { return walk.first->isFinished(); };
    walks.removeIf(isFinished);
    const QList<Command> reads =
        mapped(walks, [](const auto& walk) { return walk.first->nextCommand(keysPerStep); });
    QList<Reply> replies = co_await m_session->client.callAll(reads);
    for (qsizetype index = 0; index < walks.size(); ++index) {
        co_await walks[index].first->advance(replies[index]);
        if (replies[index].size() == 2) {
            *walks[index].second = std::move(replies[index].items.back());
        }
    }
    step.sortedSets = sortedSetsIn(sortedSets);
    step.isLast = m_isFinished = std::ranges::all_of(walks, isFinished);
    if (m_isFinished) {
        co_await m_resharding.read(m_session->client);
    }
    co_return step;
}

QList<FoundKey> KeyScan::sortedSetsIn(const Reply& keys) const
{
    const Policy& policy = m_session->client.policy();
    QList<FoundKey> found;
    for (const Reply& item : keys.items) {
        const std::optional<QByteArray> queue = ownerQueue(item.bytes);
        const QByteArray key = queue.value_or(item.bytes);
        if (policy.covers(key) && globMatches(m_match, key)) {
            found.append({key, queue.has_value()});
        }
    }
    return found;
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
