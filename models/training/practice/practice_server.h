#pragma once

#include "models/server/programs/server_process.h"
#include "models/training/practice/practice_users.h"

namespace scoreline::training {

/// A local server with the same configuration and users as the course's server.
class PracticeServer {
public:
    PracticeServer();

    Task<Done> start() { return m_process.start(); }
    /// Kills the server. start() restarts it with the data that it had saved.
    void stop() { m_process.stop(); }

    [[nodiscard]] Login appLogin() const { return m_users.appLogin(m_process.port()); }
    [[nodiscard]] Login adminLogin() const { return m_users.adminLogin(m_process.port()); }
    [[nodiscard]] const ServerProcess& process() const { return m_process; }

private:
    PracticeUsers m_users;
    ServerProcess m_process;
};

} // namespace scoreline::training
