#include "models/keys/catalog/key_scan.h"
#include "models/keys/session/full_scan.h"
#include "models/limiters/sliding_log/limiter.h"
#include "models/server/profiles/connection_test.h"
#include "models/server/redis/key_slots.h"
#include "models/server/redis/slot_map.h"
#include "tests/models/indexes/retention_kit.h"
#include "tests/models/queues/test_queue.h"
#include "tests/support/test_cluster.h"
#include "tests/support/tls_files.h"

#include <QSet>
#include <QSignalSpy>

namespace scoreline {

using namespace limiters;
using namespace queues;
using namespace indexes;

namespace {

using namespace std::chrono_literals;

const Policy writesAllowed{.readOnly = false};

/// Enqueues, claims and completes one job after another, and notes each that it got.
Task<Done> workUntilTold(TestQueue& queue, const bool* stops, Names* claimed)
{
    while (!*stops) {
        const QList<NewJob> next{{.id = QByteArray::number(claimed->size())}};
        co_await queue.enqueue(next);
        const QList<ClaimedJob> jobs = co_await queue.claim();
        for (const ClaimedJob& job : jobs) {
            claimed->append(job.id);
            co_await queue.complete(job);
        }
    }
    co_return Done{};
}

} // namespace

/// Slots move, nodes die, and addresses are not what they seem.
class ClusterChangesTest : public QObject {
    Q_OBJECT

private slots:
    void movedKeyIsFoundAtEveryStage()
    {
        TestCluster cluster;
        Client client(cluster.addUser("app", QString("~* +asking ") + typicalAppRules), writesAllowed);
        QCOMPARE(must(client.call(Command("INCR", "count"))).integer, 1);
        const std::optional<NodeAddress> before = client.nodeOf("count");
        cluster.beginMove("count");
        QCOMPARE(must(client.call(Command("INCR", "count"))).integer, 2);
        QVERIFY(cluster.moveKeys(1));
        QCOMPARE(must(client.call(Command("INCR", "count"))).integer, 3);
        QVERIFY(client.nodeOf("count") == before);
        cluster.finishMove();
        QCOMPARE(must(client.call(Command("INCR", "count"))).integer, 4);
        QCOMPARE(client.nodeOf("count")->port, cluster.process(cluster.ownerOf("count")).port());

        // A move that stalls ends in a plain failure: the command never ran.
        must(client.callAll({Command("SET", "{count}:a", 1)}));
        cluster.beginMove("count");
        QVERIFY(cluster.moveKeys(1));
        client.setTimeout(200ms);
        const Error stalled = errorOf(client.call(Command("UNLINK", "count", "{count}:a")));
        QCOMPARE(stalled.kind, ErrorKind::Unreachable);
        VERIFY_CONTAINS(stalled.cause, "moving this key's slot");
        cluster.finishMove();
        QCOMPARE(must(client.call(Command("EXISTS", "count", "{count}:a"))).integer, 2);
    }

    void aScanThroughAReshardingIsNotCalledComplete()
    {
        TestCluster cluster;
        cluster.run(0, Command("ZADD", "moving", 1, "a"));
        TestSession session(cluster.adminLogin());
        KeyScan scan(*session);
        FullScan walk = FullScan::overKeys("*");
        must(scan.step());
        must(walk.step(*session));
        cluster.beginMove("moving");
        cluster.moveKeys(1);
        cluster.finishMove();

        Result<QList<Member>> step;
        while (!walk.isFinished() && step) {
            step = runToEnd(walk.step(*session));
        }
        VERIFY_CONTAINS(errorOf(step).cause, "moved slots during the scan");
        while (!scan.isFinished()) {
            must(scan.step());
        }
        QVERIFY(scan.haveSlotsMoved());
    }

    void jobsAndSweepsRunThroughALiveResharding()
    {
        TestCluster cluster;
        const Login user = cluster.addUser("app", QString("~shop:* ") + typicalAppRules);
        TestQueue queue(user);
        bool stops = false;
        Names claimed;
        TaskSlot working;
        working.start(workUntilTold(queue, &stops, &claimed),
                      [](const Result<Done>& outcome) { must(outcome); });
        for (int move = 0; move < 3; ++move) {
            const qsizetype before = claimed.size();
            QTRY_VERIFY(claimed.size() > before + 3);
            cluster.beginMove("shop:mail");
            while (cluster.moveKeys(1)) {
            }
            cluster.finishMove();
        }
        stops = true;
        QTRY_VERIFY(!working.isBusy());
        QCOMPARE(QSet(claimed.begin(), claimed.end()).size(), claimed.size());
        QCOMPARE(queue.lanes(), QStringLiteral("0 0 %1 0").arg(claimed.size()));

        QList<Command> writes;
        for (int number = 0; number < 3000; ++number) {
            const QByteArray member = "c:" + QByteArray::number(number);
            writes << Command("ZADD", "shop:expiry", retention::deadline - number, member)
                   << Command("SET", QByteArray("shop:" + member), number);
        }
        must(queue.session->client.callAll(writes));
        retention::ArchiveKit archivist(user);
        std::optional<SweepReport> report;
        bool hasBegun = false;
        const ProgressControl control{.onProgress = [&](const Progress&) { hasBegun = true; }};
        working.start(
            runSweep(*archivist.session, archivist.preview(SweepAction::Delete), Force::Yes, control),
            [&](const Result<SweepReport>& outcome) { report = must(outcome); });
        QTRY_VERIFY(hasBegun);
        for (int move = 0; move == 0 || !report; ++move) {
            cluster.beginMove(move == 0 ? "shop:expiry" : "shop:c:" + QByteArray::number(move));
            cluster.finishMove();
        }
        QCOMPARE(report->ending.interruption ? report->ending.interruption->message() : QString(), QString());
        QCOMPARE(report->removed, 3000);
        QCOMPARE(report->recordsDeleted, 3000);
    }

    // In the next three, a script empties a key of a moving slot. The server then refuses every command on
    // it.
    void recordInAMovingSlotIsSwept()
    {
        TestCluster cluster;
        retention::ArchiveKit archivist(cluster.adminLogin());
        Client& client = archivist.session->client;
        must(client.callAll(
            {Command("ZADD", "shop:expiry", retention::deadline, "c:1"), Command("SET", "shop:c:1", 1)}));
        cluster.beginMove("shop:c:1");
        const SweepReport report =
            must(runSweep(*archivist.session, archivist.preview(SweepAction::Delete), Force::Yes));
        QCOMPARE(report.recordsDeleted, 1);
        QCOMPARE(must(client.call(Command("ZCARD", "shop:expiry"))).integer, 0);
    }

    void windowInAMovingSlotIsPrunedAndDecides()
    {
        TestCluster cluster;
        TestSession session(cluster.adminLogin());
        const ScoreCodec codec(Unit::Milliseconds);
        const LimiterRule rule = must(LimiterRule::make(2, std::chrono::seconds(60), codec));
        const auto request = [&](const QByteArray& key) {
            return must(sendRequest(*session, must(describeKey(*session, key)), rule, {}, Force::Yes));
        };
        must(session->clock.setManually(RawScore{TestQueue::noon}));
        Command backlog("ZADD", "{rl}:busy", TestQueue::noon - 1, "live");
        for (int number = 0; number < 1500; ++number) {
            backlog.add(TestQueue::noon - 70'000 - number, number);
        }
        must(session->client.callAll(
            {backlog, Command("ZADD", "{rl}:idle", TestQueue::noon - 70'000, "old")}));
        cluster.beginMove("rl");
        QCOMPARE(request("{rl}:idle").usage.used, 1);
        QCOMPARE(request("{rl}:busy").usage.used, 2);
        QVERIFY(!request("{rl}:busy").allowed);
    }

    void jobsInAMovingSlotAreAllChanged()
    {
        TestCluster cluster;
        TestQueue queue(cluster.adminLogin());
        must(queue.enqueue({{.id = "a"}, {.id = "b", .maxAttempts = 1}, {.id = "c"}, {.id = "d"}}));
        must(queue.complete(queue.claimOne()));
        must(queue.failAttempt(queue.claimOne()));
        queue.claimOne();
        QCOMPARE(queue.lanes(), "1 1 1 1");
        cluster.beginMove("shop:mail");
        const QList<ChangedJob> changed = must(queue.change({JobChange::Kind::Cancel}, {"b", "c", "d"}));
        QCOMPARE(std::count_if(changed.begin(), changed.end(), std::mem_fn(&ChangedJob::accepted)), 3);
        cluster.finishMove();
        QCOMPARE(queue.lanes(), "0 0 1 0");
    }

    void deadNodeIsNamedAndTheOthersAreFound()
    {
        TestCluster cluster({"cluster-require-full-coverage no"});
        QByteArray onFirst = "a";
        QByteArray elsewhere = "a";
        while (cluster.ownerOf(onFirst) != 0) {
            onFirst += 'a';
        }
        while (cluster.ownerOf(elsewhere) == 0) {
            elsewhere += 'a';
        }
        Client client(cluster.adminLogin(), writesAllowed);
        must(client.open());
        const QString product = client.server().text();
        cluster.process(0).stop();
        QTRY_COMPARE(client.state(), Client::State::Failed);
        QCOMPARE(must(client.call(Command("INCR", elsewhere))).integer, 1);

        const Error down = errorOf(client.call(Command("INCR", onFirst)));
        QCOMPARE(down.kind, ErrorKind::Unreachable);
        VERIFY_CONTAINS(down.cause, QString::number(cluster.process(0).port()));
        // One of the two writes has run, and the caller cannot be told which.
        QCOMPARE(errorKindOf(client.callAll({Command("INCR", onFirst), Command("INCR", elsewhere)})),
                 ErrorKind::UnknownOutcome);

        QCOMPARE(client.server().text(), product);

        // The dead node is left alone for a while, and is no reason to connect anew to the others.
        const QSignalSpy changes(&client, &Client::stateChanged);
        const QSignalSpy batches(&client.log(), &CommandLog::recorded);
        for (int round = 0; round < 200; ++round) {
            QCOMPARE(errorKindOf(client.call(Command("GET", onFirst))), ErrorKind::Unreachable);
        }
        QCOMPARE(changes.size(), 0);
        QVERIFY(batches.size() < 20);

        must(cluster.process(0).start());
        QTRY_VERIFY_WITH_TIMEOUT(runToEnd(client.call(Command("GET", onFirst))).has_value(), 20'000);
    }

    void aConnectionTestNamesWhicheverNodeIsDead()
    {
        TestCluster cluster({"cluster-require-full-coverage no"});
        for (int dead = 0; dead < 3; ++dead) {
            Login login = cluster.adminLogin();
            login.endpoint.port = cluster.process((dead + 1) % 3).port();
            cluster.process(dead).stop();
            const ConnectionReport report = must(testConnection(login));
            QVERIFY(report.hasWarning);
            VERIFY_CONTAINS(report.details.last(), QString::number(cluster.process(dead).port()));
            must(cluster.process(dead).start());
        }
    }

    void unreachableAddressIsNamedAndCanBeMapped()
    {
        TestCluster cluster;
        QByteArray key = "a";
        while (cluster.ownerOf(key) != 1) {
            key += 'a';
        }
        const int announced = unusedPort();
        const NodeAddress real{"127.0.0.1", cluster.process(1).port()};
        cluster.run(1, Command("CONFIG", "SET", "cluster-announce-bus-port", real.port + 10'000));
        cluster.run(1, Command("CONFIG", "SET", "cluster-announce-port", announced));
        QTRY_COMPARE_WITH_TIMEOUT(
            SlotMap::fromReply(cluster.run(0, Command("CLUSTER", "SLOTS")), real).nodeOf(key)->port,
            announced, 20'000);

        Login login = cluster.adminLogin();
        const Error error = errorOf(Client(login, writesAllowed).call(Command("INCR", key)));
        QCOMPARE(error.kind, ErrorKind::Unreachable);
        VERIFY_CONTAINS(error.remedy,
                        QStringLiteral("The cluster announces it as 127.0.0.1:%1").arg(announced));

        login.endpoint.addressMap = {
            must(parseAddressMapping(QStringLiteral("127.0.0.1:%1=").arg(announced) + real.text()))};
        QCOMPARE(must(Client(login, writesAllowed).call(Command("INCR", key))).integer, 1);
    }
};

SCORELINE_TEST(ClusterChangesTest);

} // namespace scoreline

#include "cluster_changes_test.moc"
