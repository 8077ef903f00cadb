#include "tests/bench/bench_kit.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_server.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>

#include <cstdio>

namespace scoreline {
namespace {

constexpr double firstScore = 1'797'757'200'000;
/// Of this many orders, one has no record, one no member and one a wrong score.
constexpr qint64 driftEvery = 100;

void fillOrders(BareClient& client, qint64 orders)
{
    QList<Command> writes;
    for (const qint64 number : shuffledNumbers(orders)) {
        const QByteArray member = "order:" + QByteArray::number(number);
        const double score = firstScore + static_cast<double>(number);
        if (number % driftEvery != 0) {
            writes.append(Command("HSET", QByteArray("shop:" + member), "status", "paid", "at", score));
        }
        if (number % driftEvery != 1) {
            writes.append(Command("ZADD", "index", number % driftEvery == 2 ? score + 5000 : score, member));
        }
        if (writes.size() >= 10'000) {
            client.run(std::exchange(writes, {}));
        }
    }
    client.run(writes);
}

struct ReconcileCost {
    double seconds = 0;
    double megabytes = 0;
};

ReconcileCost reconcile(const Login& login, qint64 orders)
{
    qputenv("REDISCLI_AUTH", login.password);
    QProcess program;
    QElapsedTimer timer;
    timer.start();
    program.start(programPath("scoreline-cli"),
                  {"-p", QString::number(login.endpoint.port), "--user", login.endpoint.user, "reconcile",
                   "index", "--record", "shop:*", "--score-field", "at", "--json"});
    ReconcileCost cost;
    cost.megabytes = peakMbUntilEnd(program);
    cost.seconds = static_cast<double>(timer.elapsed()) / 1000;
    const QJsonObject counts = QJsonDocument::fromJson(program.readAllStandardOutput()).object();
    for (const char* kind : {"orphans", "missing", "wrong_score"}) {
        if (counts[kind].toInteger() != orders / driftEvery) {
            qFatal("reconcile did not find the planted %s.", kind);
        }
    }
    return cost;
}

ReconcileCost medianCost(qint64 orders)
{
    const TestServer server;
    BareClient bare(server.adminLogin());
    fillOrders(bare, orders);
    QList<ReconcileCost> costs{reconcile(server.adminLogin(), orders), reconcile(server.adminLogin(), orders),
                               reconcile(server.adminLogin(), orders)};
    std::sort(costs.begin(), costs.end(),
              [](const ReconcileCost& a, const ReconcileCost& b) { return a.seconds < b.seconds; });
    return costs[1];
}

void measureReconcile(double scale)
{
    const qint64 orders = scaled(300'000 / driftEvery, scale) * driftEvery;
    std::printf("%lld and %lld members with records, 3%% of them differing\n", orders, 10 * orders);
    const ReconcileCost small = medianCost(orders);
    const ReconcileCost large = medianCost(10 * orders);
    report("Reconcile's time, ten times the size / once", large.seconds, small.seconds, "s", 12);
    report("Reconcile's peak memory, ten times the size / once", large.megabytes, small.megabytes, "MB", 1.2);
}

SCORELINE_BENCH("reconcile", measureReconcile);

} // namespace
} // namespace scoreline
