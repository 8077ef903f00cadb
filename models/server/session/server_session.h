#pragma once

#include "models/server/acl/permissions.h"
#include "models/server/redis/client.h"
#include "models/server/redis/clock.h"

namespace scoreline::inline server {

/// One server as one ACL user sees it. `Session` adds what is known about its keys.
struct ServerSession {
    ServerSession(Login login, Policy policy)
        : client(std::move(login), std::move(policy)), clock(client), permissions(client)
    {
    }

    Client client;
    Clock clock;
    Permissions permissions;
};

} // namespace scoreline::inline server
