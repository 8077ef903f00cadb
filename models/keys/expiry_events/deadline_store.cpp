#include "models/keys/expiry_events/deadline_store.h"

namespace scoreline::inline keys {

namespace {

constexpr int membersAhead = 50;
constexpr int membersBehind = 25;
constexpr qsizetype maxReads = 300;
/// A key that expires within this time stays tracked, even if its score is no longer near the current time.
constexpr Duration keepTrackingWithin = 5s;
/// Reading an overdue key makes Redis delete it, which would hide how late it is. It is dropped after this
/// long, because its TTL may have been renewed at the last moment.
constexpr Duration maxLateness = 10min;
constexpr qsizetype maxDeadlines = 5000;
/// Allows for the delay of the PTTL reply.
constexpr Duration ttlTolerance = 250ms;

Task<QList<QByteArray>> recordsNearNow(Session& session, KeyFacts facts)
{
    QList<QByteArray> keys;
    if (!facts.pattern.records) {
        co_return keys;
    }
    const double now = session.clock.now(facts.codec).value_or(-infiniteScore);
    const QList<Command> reads{
        Command("ZRANGE", facts.key, now, "+inf", "BYSCORE", "LIMIT", 0, membersAhead),
        Command("ZRANGE", facts.key, now, "-inf", "BYSCORE", "REV", "LIMIT", 0, membersBehind)};
    const QList<Result<Reply>> replies = co_await session.sizes.readEach(reads);
    for (const Result<Reply>& reply : replies) {
        for (qsizetype index = 0; reply && index < reply->size(); ++index) {
            const std::optional<RecordLocation> place = facts.recordOf(reply->at(index).bytes);
            if (place && !keys.contains(place->key)) {
                keys.append(place->key);
            }
        }
    }
    co_return keys;
}

} // namespace

Task<Done> DeadlineStore::refresh(Session& session, std::optional<KeyFacts> watched)
{
    QList<QByteArray> nearNow;
    std::optional<QByteArray> openKey;
    if (watched) {
        nearNow = co_await recordsNearNow(session, *watched);
        openKey = watched->key;
    }
    const QList<QByteArray> keys = keysToRead(nearNow, openKey);
    const QList<Command> reads = mapped(keys, [](const QByteArray& key) { return Command("PTTL", key); });
    const Instant asked = localNow();
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    const Instant read = asked + (localNow() - asked) / 2;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const Result<Reply>& ttl = replies[index];
        if (!ttl && ttl.error().kind == ErrorKind::CommandDenied) {
            co_return fail(ttl.error());
        }
        if (!ttl) {
            m_denied.insert(keys[index]);
        } else if (ttl->integer >= 0) {
            note(keys[index], read + std::chrono::milliseconds(ttl->integer));
        } else if (ttl->integer == -1 || m_deadlines.value(keys[index]) > read + ttlTolerance) {
            // A key that is gone on time keeps its deadline, because its event may still be on the way.
            m_deadlines.remove(keys[index]);
        }
    }
    co_return Done{};
}

void DeadlineStore::note(const QByteArray& key, Instant deadline)
{
    if (m_deadlines.size() < maxDeadlines || m_deadlines.contains(key)) {
        m_deadlines.insert(key, deadline);
    }
}

std::optional<Instant> DeadlineStore::take(const QByteArray& key, Instant eventTime)
{
    if (!m_deadlines.contains(key)) {
        return std::nullopt;
    }
    const Instant deadline = m_deadlines.take(key);
    return deadline > eventTime + ttlTolerance ? std::nullopt : std::optional(std::min(deadline, eventTime));
}

QList<QByteArray> DeadlineStore::keysToRead(const QList<QByteArray>& nearNow,
                                            const std::optional<QByteArray>& openKey)
{
    const Instant now = localNow();
    QSet<QByteArray> wanted(nearNow.begin(), nearNow.end());
    if (openKey) {
        wanted.insert(*openKey);
    }
    m_denied.intersect(wanted);
    wanted.subtract(m_denied);
    for (auto known = m_deadlines.begin(); known != m_deadlines.end();) {
        const Duration left = known.value() - now;
        if (left < -maxLateness || (left > keepTrackingWithin && !wanted.contains(known.key()))) {
            known = m_deadlines.erase(known);
            continue;
        }
        // The open key is read constantly anyway, and its TTL is often renewed.
        if (left <= Duration() && known.key() != openKey) {
            wanted.remove(known.key());
        } else if (wanted.size() < maxReads) {
            wanted.insert(known.key());
        }
        ++known;
    }
    return wanted.values();
}

} // namespace scoreline::inline keys
