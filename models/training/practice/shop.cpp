#include "models/training/practice/shop.h"

#include "models/server/redis/cursor_walk.h"

namespace scoreline::training {

using namespace limiters;
using namespace queues;

namespace {

constexpr std::chrono::milliseconds tickLength = 400ms;
constexpr std::chrono::seconds replayedPast = 100s;
constexpr std::chrono::seconds replayStep = 1s;
constexpr std::chrono::minutes scheduledAhead = 6min;
/// The quick worker lags by about this much, so that there is always something to claim.
constexpr std::chrono::seconds usualLag = 10s;
/// An expired lease stays visible this long before the shop recovers it.
constexpr std::chrono::seconds recoveryDelay = 20s;
constexpr int crashEvery = 7;
constexpr int customerCount = 9000;
constexpr int orderCount = 9000;
constexpr qsizetype commandsPerBatch = 1000;
constexpr int orderReadsPerTick = 4;

} // namespace

Shop::Shop(const Login& login)
    : m_patterns(QString()),
      m_session(login, {.readOnly = false, .scope = {QByteArray(shop::prefix) + '*'}}, m_patterns),
      // The user may change or break any of the shop's keys. After a failed tick, the next one follows.
      m_traffic(
          tickLength, [this] { return tick(); }, [](const Result<Done>&) {})
{
}

Task<Done> Shop::reset()
{
    m_built = false;
    m_traffic.setActive(false);
    co_await m_session.clock.synchronize();
    co_await removeKeys();
    m_generator = ShopDataGenerator();
    m_workers = {{.name = "worker-2"}, {.name = "worker-3"}, {.name = "worker-4"}};
    m_slowClaims = 0;
    m_orderMigration = OrderMigration();
    m_orderReads = OrderReads();
    co_await buildIndexes(m_session.clock.runningTime());
    co_await replayRecentPast(m_session.clock.runningTime());
    m_built = true;
    m_traffic.setActive(!m_paused);
    co_return Done{};
}

void Shop::setPaused(bool paused)
{
    m_paused = paused;
    m_traffic.setActive(m_built && !paused);
    setRaces(m_hasRaces);
    emit pausedChanged();
}

void Shop::setRaces(bool hasRaces)
{
    m_hasRaces = hasRaces;
    m_races.reset();
    if (hasRaces && !m_paused) {
        m_races.emplace(m_session.client.login());
    }
}

void Shop::setOrderMigration(const OrderMigration& migration)
{
    if (std::exchange(m_orderMigration, migration).newKey != migration.newKey) {
        m_orderReads = OrderReads();
    }
}

Task<Done> Shop::removeKeys()
{
    const QByteArray everything = m_session.client.policy().scope.first();
    for (CursorWalk walk = CursorWalk::overKeys(everything); !walk.isFinished();) {
        const Reply found = co_await walk.step(m_session.client, commandsPerBatch);
        Command unlink("UNLINK");
        for (const Reply& key : found.items) {
            unlink.add(key.bytes);
        }
        if (found.size() > 0) {
            co_await m_session.client.call(unlink);
        }
    }
    co_return Done{};
}

Task<Done> Shop::buildIndexes(Instant now)
{
    constexpr Duration orderedSince = 7 * 24h;
    QList<Instant> orderTimes(orderCount);
    std::generate(orderTimes.begin(), orderTimes.end(),
                  [&] { return m_generator.duringOpeningHours(now - orderedSince, orderedSince); });
    std::sort(orderTimes.begin(), orderTimes.end());
    QList<Command> commands;
    for (int made = 0; made < std::max(customerCount, orderCount); ++made) {
        commands += m_generator.customerExpiring(
            m_generator.duringOpeningHours(now - 3 * 24h, 3 * 24h + shop::longestTrial));
        commands += m_generator.orderPlaced(orderTimes[made]);
        if (commands.size() >= commandsPerBatch) {
            co_await m_session.client.callAll(std::exchange(commands, {}));
        }
    }
    co_await m_session.client.callAll(commands + m_generator.driftAmongOrders(orderTimes));
    co_return Done{};
}

/// Runs the usual traffic under a manual clock, so that the first screen has real history.
Task<Done> Shop::replayRecentPast(Instant now)
{
    const Instant start = std::chrono::floor<std::chrono::milliseconds>(now - replayedPast);
    m_scheduledUntil = start - usualLag;
    for (Instant time = start; time < now; time += replayStep) {
        co_await m_session.clock.setManually(time);
        co_await simulate(time, replayStep);
    }
    m_session.clock.release();
    co_return Done{};
}

Task<Done> Shop::tick()
{
    const Instant now = m_session.clock.runningTime();
    const std::optional<IndexCopy> copy =
        m_orderMigration.dualWrites ? m_orderMigration.newKey : std::nullopt;
    QList<Command> commands = m_generator.chance(0.3) ? m_generator.orderPlaced(now, copy) : QList<Command>();
    if (m_generator.chance(0.15)) {
        commands += m_generator.customerExpiring(now + m_generator.within(shop::longestTrial));
    }
    co_await m_session.client.callEach(commands);
    co_await readLatestOrders();
    co_return co_await simulate(now, tickLength);
}

Task<Done> Shop::readLatestOrders()
{
    const OrderMigration migration = m_orderMigration;
    QList<Command> reads;
    for (int count = 0; count < orderReadsPerTick; ++count) {
        const bool usesNew = migration.newKey && m_generator.chance(migration.percentOfReads / 100.0);
        reads.append(
            Command("ZRANGE", usesNew ? migration.newKey->key : QByteArray(shop::orderIndex), 0, 9, "REV"));
    }
    const QList<Result<Reply>> replies = co_await m_session.client.callEach(reads);
    for (qsizetype index = 0; index < reads.size(); ++index) {
        (reads[index].arguments()[1] == shop::orderIndex ? m_orderReads.fromOld : m_orderReads.fromNew) +=
            replies[index] ? 1 : 0;
    }
    co_return Done{};
}

Task<Done> Shop::simulate(Instant now, Duration elapsed)
{
    co_await attempt(sendRequests(elapsed));
    co_await scheduleAhead(now);
    co_await workQuickly(elapsed);
    for (SlowWorker& worker : m_workers) {
        co_await workSlowly(worker, now);
    }
    const KeyFacts queue = factsOf(shop::scheduler);
    co_await recoverJobs(m_session, queue, Force::Yes, queue.codec.scoreOf(now - recoveryDelay));
    co_return Done{};
}

Task<Done> Shop::scheduleAhead(Instant now)
{
    // After a long pause, the time in between stays empty.
    m_scheduledUntil = std::max(m_scheduledUntil, now - usualLag);
    while (m_scheduledUntil < now + scheduledAhead) {
        QList<NewJob> jobs;
        while (m_scheduledUntil < now + scheduledAhead && jobs.size() < maxJobBatch / 2) {
            jobs += m_generator.jobsDue(m_scheduledUntil, tickLength);
            m_scheduledUntil += tickLength;
        }
        if (!jobs.isEmpty()) {
            co_await enqueueJobs(m_session, factsOf(shop::scheduler), jobs, Force::Yes);
        }
    }
    co_return Done{};
}

Task<Done> Shop::workQuickly(Duration elapsed)
{
    const KeyFacts queue = factsOf(shop::scheduler);
    const double now = co_await m_session.clock.now(queue.codec);
    const Reply due = co_await m_session.client.call(Command("ZCOUNT", queue.key, "-inf", now));
    const ClaimRequest request{.count = std::min<qint64>(due.integer * elapsed / usualLag, 50),
                               .owner = "worker-1"};
    if (request.count == 0) {
        co_return Done{};
    }
    const QList<ClaimedJob> jobs = co_await claimJobs(m_session, queue, request, Force::Yes);
    const QList<Lease> leases = mapped(jobs, &ClaimedJob::lease);
    if (!leases.isEmpty()) {
        co_await completeJobs(m_session, queue, leases, Force::Yes);
    }
    co_return Done{};
}

Task<Done> Shop::workSlowly(SlowWorker& worker, Instant now)
{
    if (now < worker.busyUntil) {
        co_return Done{};
    }
    const KeyFacts queue = factsOf(shop::scheduler);
    if (const std::optional<ClaimedJob> finished = std::exchange(worker.job, std::nullopt)) {
        co_await completeJob(m_session, queue, finished->id, finished->token, Force::Yes);
    }
    const ClaimRequest request{.lease = Span(20s), .owner = worker.name};
    const QList<ClaimedJob> jobs = co_await claimJobs(m_session, queue, request, Force::Yes);
    const bool crashes = ++m_slowClaims % crashEvery == 0;
    if (!jobs.isEmpty() && !crashes) {
        worker.job = jobs.first();
    }
    worker.busyUntil = now + 6s + m_generator.within(10s);
    co_return Done{};
}

Task<Done> Shop::sendRequests(Duration elapsed)
{
    for (int user = 1; user <= shop::userCount; ++user) {
        if (m_generator.chance(ShopDataGenerator::requestRate(user) * secondsOf(elapsed))) {
            const KeyFacts window = factsOf(shop::limiterKey(user));
            const LimiterRule rule =
                co_await LimiterRule::make(*window.pattern.limit, *window.pattern.window, window.codec);
            co_await sendRequest(m_session, window, rule, QByteArray(), Force::Yes);
        }
    }
    co_return Done{};
}

KeyFacts Shop::factsOf(const QByteArray& key) const
{
    const Pattern pattern = m_patterns.lookUp(key);
    return {.key = key, .codec = ScoreCodec(*pattern.unit), .pattern = pattern};
}

} // namespace scoreline::training
