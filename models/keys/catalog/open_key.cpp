#include "models/keys/catalog/open_key.h"

namespace scoreline::inline keys {

OpenKey::OpenKey(Session& session)
    : m_session(session), m_poller(
                              std::chrono::seconds(1), [this] { return read(); },
                              [this](const Result<KeyFacts>& facts) { take(facts); })
{
    connect(&session.patterns, &PatternStore::changed, this, [this] { m_poller.restart(Origin::Routine); });
}

void OpenKey::open(const QByteArray& key)
{
    m_poller.setActive(false);
    m_name = key;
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
    co_return co_await describeKey(m_session, *m_name, m_unitLastSeen);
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
