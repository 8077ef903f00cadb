#pragma once

#include "models/base/async/concurrent_task.h"
#include "models/keys/session/session.h"

#include <vector>

namespace scoreline::limiters {

/// Extra connections for the same user, which simulate the clients of a service.
class SimulatedClients {
public:
    SimulatedClients(Session& session, int count);

    /// Connects them all in advance, so that none is late for its first request.
    Task<Done> open();
    [[nodiscard]] Session& at(int connection) const
    {
        return *m_sessions.at(static_cast<std::size_t>(connection));
    }

private:
    std::vector<std::unique_ptr<Session>> m_sessions;
};

} // namespace scoreline::limiters
