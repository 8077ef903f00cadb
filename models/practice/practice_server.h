#pragma once

#include "models/practice/server_process.h"
#include "models/redis/endpoint.h"

namespace scoreline {

/// A server set up like the course's: the default user is off, and two ACL users have random passwords.
class PracticeServer {
public:
    PracticeServer();

    Task<Done> start() { return m_process.start(); }

    /// `atlasmart-app`, limited to `atlasmart:*`.
    [[nodiscard]] Login appLogin() const;
    /// `academy-admin`, who may do anything.
    [[nodiscard]] Login adminLogin() const;
    [[nodiscard]] const ServerProcess& process() const { return m_process; }

private:
    QByteArray m_appPassword;
    QByteArray m_adminPassword;
    ServerProcess m_process;
};

} // namespace scoreline
