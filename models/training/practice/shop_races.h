#pragma once

#include "models/base/async/poller.h"
#include "models/server/redis/client.h"

#include <deque>

namespace scoreline::training {

namespace shop {
// resources/patterns/practice.json describes them.
inline constexpr const char* racyLimiter = "atlasmart:demo:racy:ratelimit:checkout";
inline constexpr const char* racyQueue = "atlasmart:demo:racy:emails";
} // namespace shop

/// Two web servers whose limiter counts and adds in separate commands, and two workers that read a job before
/// they remove it. They run as long as this object exists.
class ShopRaces {
public:
    explicit ShopRaces(const Login& login);

private:
    Task<Done> tick();

    /// The web servers, and then the workers.
    std::deque<Client> m_clients;
    qint64 m_ticks = 0;
    Poller m_traffic;
};

} // namespace scoreline::training
