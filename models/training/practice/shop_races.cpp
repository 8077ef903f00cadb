#include "models/training/practice/shop_races.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"

namespace scoreline::training {
namespace {

constexpr std::chrono::milliseconds raceInterval = 450ms;
constexpr qint64 racyLimit = 5;
constexpr qint64 racyWindow = 3000;
constexpr qint64 emailDelay = 2000;

Task<Done> serveRequest(Client& client, qint64 now)
{
    co_await client.call(Command("ZREMRANGEBYSCORE", shop::racyLimiter, "-inf", now - racyWindow));
    const Reply count = co_await client.call(Command("ZCARD", shop::racyLimiter));
    if (count.integer < racyLimit) {
        co_await client.call(Command("ZADD", shop::racyLimiter, now, "req:" + randomHex(2)));
        co_await client.call(Command("PEXPIRE", shop::racyLimiter, racyWindow));
    }
    co_return Done{};
}

Task<Done> sendDueEmail(Client& client, qint64 now)
{
    const Reply due =
        co_await client.call(Command("ZRANGE", shop::racyQueue, "-inf", now, "BYSCORE", "LIMIT", 0, 1));
    if (due.size() > 0) {
        co_await client.call(Command("ZREM", shop::racyQueue, due.at(0).bytes));
    }
    co_return Done{};
}

} // namespace

ShopRaces::ShopRaces(const Login& login)
    : m_traffic(
          raceInterval, [this] { return tick(); }, [](const Result<Done>&) {})
{
    for (const char* name : {"api-1", "api-2", "worker-1", "worker-2"}) {
        Login named = login;
        named.clientName = name;
        m_clients.emplace_back(named,
                               Policy{.readOnly = false, .scope = {shop::racyLimiter, shop::racyQueue}});
    }
    m_traffic.setActive(true);
}

/// The second server and the second worker join in only now and then, as in a real race.
Task<Done> ShopRaces::tick()
{
    const qint64 now = unixMilliseconds(localNow());
    const bool collides = ++m_ticks % 2 == 0;
    co_await m_clients[0].call(
        Command("ZADD", shop::racyQueue, now + emailDelay, "email:" + QByteArray::number(m_ticks)));
    for (const auto work : {serveRequest, sendDueEmail}) {
        const std::size_t first = work == serveRequest ? 0 : 2;
        std::vector<Task<Done>> tasks;
        tasks.push_back(work(m_clients[first], now));
        if (collides) {
            tasks.push_back(work(m_clients[first + 1], now));
        }
        co_await runTogether(std::move(tasks));
    }
    co_return Done{};
}

} // namespace scoreline::training
