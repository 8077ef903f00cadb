#include "models/limiters/traffic/concurrent_clients.h"

namespace scoreline::limiters {

SimulatedClients::SimulatedClients(Session& session, int count)
{
    for (int made = 0; made < count; ++made) {
        m_sessions.push_back(
            session.openAnother("scoreline-" + QByteArray::number(std::ssize(m_sessions) + 1)));
    }
}

Task<Done> SimulatedClients::open()
{
    std::vector<Task<Done>> logins;
    logins.reserve(m_sessions.size());
    for (const std::unique_ptr<Session>& session : m_sessions) {
        logins.push_back(session->client.open());
    }
    const QList<Result<Done>> outcomes = co_await runTogether(std::move(logins));
    for (const Result<Done>& outcome : outcomes) {
        co_await outcome;
    }
    co_return Done{};
}

} // namespace scoreline::limiters
