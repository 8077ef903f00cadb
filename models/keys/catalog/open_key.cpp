#include "models/keys/catalog/open_key.h"

namespace scoreline::inline keys {

OpenKey::OpenKey(Session& session, QueueLookup findQueue, LimiterLookup findLimiter)
    : m_session(session), m_findQueue(std::move(findQueue)), m_findLimiter(std::move(findLimiter)),
      m_poller(
          std::chrono::seconds(1), [this] { return read(); },
          [this](const Result<KeyFacts>& facts) { take(facts); })
{
    connect(&session.patterns, &PatternStore::changed, this, [this] { m_poller.restart(Origin::Routine); });
}

void OpenKey::open(const QByteArray& key, const std::optional<KeyFacts>& known)
{
    m_poller.setActive(false);
    m_name = key;
    m_limiter = known && known->limiter ? known : std::nullopt;
    m_queue = m_limiter ? std::nullopt : known;
    m_queueWasSought = known.has_value();
    ++m_openCount;
    m_facts.reset();
    m_problem.reset();
    m_vanishedAt.reset();
    m_unitLastSeen = ScoreCodec().unit();
    emit changed();
    m_poller.setActive(true);
}

Task<KeyFacts> OpenKey::read()
{
    if (!m_session.clock.serverOffset() && !m_session.clock.isTimeDenied()) {
        co_await m_session.clock.synchronize();
    }
    if (m_limiter && !m_limiter->isSortedSet) {
        m_limiter = co_await m_findLimiter(*m_name, *m_limiter);
        if (m_limiter) {
            co_return *m_limiter;
        }
    }
    const Result<KeyFacts> facts = co_await attempt(readWithQueue());
    if (m_findLimiter && !m_queue) {
        m_limiter = co_await m_findLimiter(*m_name, facts);
    }
    co_return m_limiter ? *m_limiter : facts;
}

Task<KeyFacts> OpenKey::readWithQueue()
{
    if (m_queue && !m_queue->isSortedSet && m_queue->key == m_name) {
        co_return *m_queue;
    }
    const Result<KeyFacts> facts = co_await attempt(describeKey(m_session, *m_name, m_unitLastSeen));
    const bool isOtherType = !facts && facts.error().kind == ErrorKind::WrongType;
    if (m_findQueue && !m_queueWasSought && (facts || isOtherType)) {
        m_queue = co_await m_findQueue(*m_name, facts);
        m_queueWasSought = true;
        // A missing sorted set stays open, because it may fill.
        if (m_queue && (isOtherType || m_queue->key == m_name)) {
            m_name = m_queue->key;
            co_return co_await readWithQueue();
        }
    }
    if (!m_queue || !m_queue->queue || !facts) {
        co_return facts;
    }
    KeyFacts placed = *facts;
    placed.queue = m_queue->queue;
    if (!placed.pattern.library && m_queue->pattern.library) {
        placed.pattern.library = m_queue->pattern.library;
        placed.role = m_queue->role;
        placed.roleSource = m_queue->roleSource;
    }
    co_return placed;
}

void OpenKey::take(const Result<KeyFacts>& facts)
{
    if (!facts) {
        m_problem = facts.error();
        // While disconnected, keep showing the last facts.
        if (m_problem->kind != ErrorKind::Unreachable && !m_session.client.failure()) {
            m_facts.reset();
        }
        // Asking again every second would fill the server's ACL log. open() tries again.
        m_poller.setActive(!m_problem->isDenied());
    } else {
        if (facts->members > 0) {
            m_vanishedAt.reset();
        } else if (m_facts && m_facts->members > 0) {
            m_vanishedAt = m_session.clock.runningTime();
        }
        m_unitLastSeen = facts->guess ? facts->guess->unit : m_unitLastSeen;
        m_facts = *facts;
        m_problem.reset();
        m_readAt = localNow();
    }
    emit changed();
}

} // namespace scoreline::inline keys
