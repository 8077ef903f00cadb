#pragma once

#include "models/server/redis/endpoint.h"

namespace scoreline::training {

/// The course's users: the default user is off, and two ACL users have random passwords.
class PracticeUsers {
public:
    PracticeUsers();

    /// Lines of redis.conf. They hold only the passwords' hashes.
    [[nodiscard]] QStringList settings() const;
    /// `atlasmart-app`, limited to `atlasmart:*`.
    [[nodiscard]] Login appLogin(int port) const;
    /// `academy-admin`, with all permissions.
    [[nodiscard]] Login adminLogin(int port) const;

private:
    QByteArray m_appPassword;
    QByteArray m_adminPassword;
};

} // namespace scoreline::training
