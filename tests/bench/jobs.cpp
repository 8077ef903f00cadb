#include "models/queues/workers/worker.h"
#include "tests/bench/bench_kit.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_server.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QRandomGenerator>

namespace scoreline {

using namespace queues;

namespace {

struct Load {
    qint64 jobs = 0;
    qint64 concurrency = 1;
    qint64 batch = 1;
};

Task<Done> doNothing()
{
    co_return Done{};
}

/// With `shuffled`, the jobs fell due at random times in the last day.
Task<Done> enqueueAll(Session& session, KeyFacts queue, Load load, bool shuffled)
{
    QRandomGenerator random(1);
    for (qint64 made = 0; made < load.jobs;) {
        QList<NewJob> jobs;
        for (const qint64 end = std::min(made + load.batch, load.jobs); made < end; ++made) {
            const QByteArray number = QByteArray::number(made);
            const std::chrono::milliseconds age(shuffled ? random.bounded(86'400'000) : 0);
            jobs.append(
                {.id = number, .due = Moment(FromNow{-age}), .payload = R"({"order":)" + number + '}'});
        }
        co_await enqueueJobs(session, queue, jobs, Force::No);
    }
    co_return Done{};
}

double scorelineMillis(TestServer& server, Load load)
{
    server.run("FLUSHALL");
    TestSession session(server.adminLogin());
    const KeyFacts queue = must(describeKey(*session, "throughput"));
    Worker worker(*session, queue, {.owner = "bench", .concurrency = load.concurrency, .untilEmpty = true},
                  [](const ClaimedJob&, const std::stop_token&) { return doNothing(); });
    QElapsedTimer timer;
    timer.start();
    must(enqueueAll(*session, queue, load, false));
    must(worker.run());
    if (worker.tally().done != load.jobs) {
        qFatal("The worker did not complete every job.");
    }
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

double bullmqMillis(TestServer& server, Load load)
{
    server.run("FLUSHALL");
    const Login login = server.adminLogin();
    QProcessEnvironment environment = peerEnvironment();
    environment.insert("REDISCLI_AUTH", login.password);
    QProcess node;
    node.setProcessEnvironment(environment);
    node.start("node", {sourcePath("tests/peers/bullmq_throughput.js"), QString::number(login.endpoint.port),
                        login.endpoint.user, QString::number(load.jobs), QString::number(load.concurrency),
                        QString::number(load.batch)});
    node.waitForFinished(-1);
    const double millis = node.readAllStandardOutput().trimmed().toDouble();
    if (millis <= 0) {
        qFatal("BullMQ did not run: %s", node.readAllStandardError().constData());
    }
    return millis;
}

void compareClaims(TestServer& server, qint64 manyJobs)
{
    constexpr int turns = 21;
    constexpr int claimsPerTurn = 10;
    server.run("FLUSHALL");
    TestSession session(server.adminLogin());
    QList<std::function<void()>> claims;
    for (const qint64 waiting : {manyJobs, qint64{1000}}) {
        const KeyFacts queue = must(describeKey(*session, "waiting:" + QByteArray::number(claims.size())));
        must(enqueueAll(*session, queue, {.jobs = waiting, .batch = 500}, true));
        claims.append([&session, queue] {
            for (int claim = 0; claim < claimsPerTurn; ++claim) {
                if (must(claimJobs(*session, queue, {.owner = "bench"}, Force::No)).isEmpty()) {
                    qFatal("No job was due.");
                }
            }
        });
    }
    const QList<double> times = medianTimes(claims, turns);
    report("Ten claims, with 1M / with 1,000 jobs waiting", times[0], times[1], "ms", 2);
}

void measureJobs(double scale)
{
    TestServer server;
    const Load batched{scaled(100'000, scale), 50, 500};
    report("100,000 jobs, 50 at a time, added by 500 / BullMQ", scorelineMillis(server, batched),
           bullmqMillis(server, batched), "ms", 0.5);
    const Load single{scaled(10'000, scale), 1, 1};
    report("10,000 jobs, one at a time, added singly / BullMQ", scorelineMillis(server, single),
           bullmqMillis(server, single), "ms", 0.5);
    compareClaims(server, std::max<qint64>(scaled(1'000'000, scale), 1000));
}

SCORELINE_BENCH("jobs", measureJobs);

} // namespace
} // namespace scoreline
