#include "models/traces/replay/replay_server.h"

#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"

namespace scoreline::traces {
namespace {

constexpr int passwordBytes = 24;
/// A batch of large commands can keep the server busy for some time.
constexpr std::chrono::seconds replayTimeout{25};

} // namespace

ReplayServer::ReplayServer()
    : m_writerPassword(randomHex(passwordBytes)), m_viewerPassword(randomHex(passwordBytes)),
      m_process(
          {"save \"\"", "maxmemory 2gb", "databases 2", "user default off",
           aclUserLine("replay", m_writerPassword,
                       "~* +@read +@write +@connection +select +evalsha +script -@admin -migrate -sort"),
           aclUserLine("viewer", m_viewerPassword, "~* +@read +@connection -@dangerous +time")},
          dataPath("practice"))
{
}

Task<Done> ReplayServer::start()
{
    co_await m_process.start();
    Login login{.endpoint = {.port = m_process.port(), .user = "replay"},
                .password = m_writerPassword,
                .timeout = replayTimeout};
    const Policy writable{.readOnly = false};
    m_client = std::make_unique<Client>(login, writable);
    login.endpoint.database = 1;
    m_spareClient = std::make_unique<Client>(login, writable);
    co_return co_await m_client->open();
}

Login ReplayServer::viewerLogin() const
{
    return {.endpoint = {.port = m_process.port(), .user = "viewer"}, .password = m_viewerPassword};
}

} // namespace scoreline::traces
