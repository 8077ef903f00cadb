#include "models/base/async/task_slot.h"
#include "tests/models/indexes/retention_kit.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_cluster.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace retention;

class BusyClusterSweepTest : public QObject {
    Q_OBJECT

private:
    /// An application that extends a member just ahead of the sweep, and then writes its record.
    static Task<Done> refreshAhead(Client& client, QHash<QByteArray, QByteArray>* refreshed)
    {
        QRandomGenerator random(6);
        while (true) {
            const int rank = random.bounded(100);
            const Reply found = co_await client.call(Command("ZRANGE", "shop:expiry", rank, rank));
            const QByteArray member = found.at(0).bytes;
            const Reply moved = co_await client.call(Command("ZADD", "shop:expiry", "XX", "CH", 4e9, member));
            if (moved.integer == 1) {
                const QByteArray value = rank % 2 == 0 ? "old" : "new";
                co_await client.call(Command("SET", QByteArray("shop:" + member), value));
                refreshed->insert(member, value);
            }
        }
    }

private slots:
    void deleteLosesNoRefreshedRecord()
    {
        const TestCluster cluster;
        TestSession application(cluster.adminLogin());
        QList<Command> writes;
        for (int number = 1; number <= 20'000; ++number) {
            const QByteArray member = "c:" + QByteArray::number(number);
            writes << Command("ZADD", "shop:expiry", deadline + number, member)
                   << Command("SET", QByteArray("shop:" + member), "old");
            if (number % 1000 == 0) {
                must(application->client.callAll(std::exchange(writes, {})));
            }
        }
        QHash<QByteArray, QByteArray> refreshed;
        TaskSlot refreshing;
        refreshing.start(refreshAhead(application->client, &refreshed),
                         [](const Result<Done>& end) { must(end); });
        const CliRun run =
            runCli(cluster.adminLogin(), "--json sweep shop:expiry --member c:* --record shop:c:* "
                                         "--action delete --apply");
        refreshing.cancel();
        QCOMPARE(run.status, 0);
        QCOMPARE(run.fields({"raced", "atomic"}), "[0,false]");
        QVERIFY(!refreshed.isEmpty());
        for (const auto& [member, value] : refreshed.asKeyValueRange()) {
            QCOMPARE(must(application->client.call(Command("GET", QByteArray("shop:" + member)))).bytes,
                     value);
        }
    }
};

SCORELINE_TEST(BusyClusterSweepTest);

} // namespace scoreline

#include "busy_cluster_sweep_test.moc"
