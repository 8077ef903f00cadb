#include "models/keys/expiry_events/expiry_feed.h"
#include "models/server/redis/link.h"
#include "models/server/redis/slot_map.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_cluster.h"

#include <QSet>

namespace scoreline {

class ClusterTest : public QObject {
    Q_OBJECT

private:
    static inline const Policy writable{.readOnly = false};

    /// `shop:0` and on, which spread over all nodes.
    void fill(int count)
    {
        QList<Command> writes;
        for (int number = 0; number < count; ++number) {
            writes.append(Command("ZADD", QByteArray("shop:" + QByteArray::number(number)), number, "a"));
        }
        must(Client(m_cluster.adminLogin(), writable).callAll(writes));
    }

    Login usualUser() { return m_cluster.addUser("app", QString("~shop:* ") + typicalAppRules); }

    TestCluster m_cluster;

private slots:
    void init() { m_cluster.removeAllKeys(); }

    void pipelineKeepsItsOrderAcrossNodes_data()
    {
        QTest::addColumn<bool>("mayListNodes");
        QTest::newRow("with the map") << true;
        QTest::newRow("by redirects alone") << false;
    }

    void pipelineKeepsItsOrderAcrossNodes()
    {
        QFETCH(bool, mayListNodes);
        Client client(mayListNodes ? m_cluster.adminLogin() : usualUser(), writable);
        QList<Command> commands;
        for (int step = 0; step < 300; ++step) {
            commands.append(Command("INCR", QByteArray("shop:" + QByteArray::number(step % 100))));
        }
        const QList<Reply> replies = must(client.callAll(commands));
        for (int step = 0; step < 300; ++step) {
            QCOMPARE(replies[step].integer, step / 100 + 1);
        }
        QVERIFY(client.server().isCluster);
        QCOMPARE(client.server().knowsAllPrimaries, mayListNodes);
        QCOMPARE(client.server().primaries.size(), 3);
        QCOMPARE(client.nodeOf("shop:7")->port, m_cluster.process(m_cluster.ownerOf("shop:7")).port());
    }

    void keysComeFromAllPrimaries()
    {
        fill(3500);
        const CliRun all = runCli(m_cluster.adminLogin(), "keys --json");
        QCOMPARE(all.json()["keys"].toArray().size(), 3500);
        QCOMPARE(all.fields({"complete"}), "[true]");

        const CliRun some = runCli(usualUser(), "keys --json --match shop:1?");
        QCOMPARE(some.fields({"complete"}), "[false]");
        VERIFY_CONTAINS(some.errors, "+cluster|slots");
    }

    void windowsJobsAndSweepsWorkForTheUsualUser()
    {
        const Login user = usualUser();
        QSet<int> owners;
        for (const QString key : {"shop:a", "shop:b", "shop:c", "shop:d"}) {
            owners.insert(m_cluster.ownerOf(key.toUtf8()));
            QCOMPARE(runCli(user, "window hit --limit 1 --window 1m " + key).status, 0);
            QCOMPARE(runCli(user, "window hit --limit 1 --window 1m " + key).status, 1);
            m_cluster.run(0, Command("UNLINK", key.toUtf8()));
            QCOMPARE(runCli(user, "job add " + key + " one").status, 0);
            QCOMPARE(runCli(user, "--json job work " + key + " --until-empty -- true").fields({"done"}),
                     "[1]");
        }
        QVERIFY(owners.size() > 1);

        for (int number = 0; number < 30; ++number) {
            m_cluster.run(0, Command("ZADD", "shop:expiry", 1'700'000'000 + number, number));
            m_cluster.run(0, Command("SET", QByteArray("shop:record:" + QByteArray::number(number)), "x"));
        }
        QCOMPARE(runCli(user, "sweep shop:expiry --record shop:record:* --action delete --apply --json")
                     .fields({"unlisted", "records_deleted"}),
                 "[30,30]");
    }

    void recordsThatCannotAllBeListedAreNotCalledComplete()
    {
        for (int number = 0; number < 30; ++number) {
            m_cluster.run(0, Command("HSET", QByteArray("shop:record:" + QByteArray::number(number)), "at",
                                     1'700'000'000));
        }
        const QString backfill =
            "backfill shop:index --record shop:record:* --score-field at --unit s --apply --json";
        VERIFY_CONTAINS(runCli(usualUser(), backfill).errors, "+cluster|slots");
        QCOMPARE(runCli(m_cluster.adminLogin(), backfill).fields({"added"}), "[30]");
    }

    void transactionStaysOnItsNode()
    {
        Client client(m_cluster.adminLogin(), writable);
        for (const QByteArray key : {"shop:a", "shop:b", "shop:c"}) {
            must(client.call(Command("MULTI").routedBy(key)));
            QCOMPARE(must(client.callAll({Command("INCR", key), Command("INCR", key), Command("EXEC")}))
                         .last()
                         .at(1)
                         .integer,
                     2);
        }
    }

    void keysOfDifferentSlotsAreExplained()
    {
        Client client(m_cluster.adminLogin(), writable);
        VERIFY_CONTAINS(errorOf(client.call(Command("UNLINK", "shop:a", "shop:b"))).message(),
                        "same hash tag");
    }

    void expiriesAreHeardFromAllPrimaries()
    {
        m_cluster.run(1, Command("CONFIG", "SET", "notify-keyspace-events", "l"));
        TestSession session(m_cluster.adminLogin());
        ExpiryFeed feed(*session);
        QSet<QByteArray> heard;
        connect(&feed, &ExpiryFeed::expired, this, [&](const Expiry& expiry) { heard.insert(expiry.key); });
        feed.start();
        QTRY_COMPARE(feed.state(), ExpiryFeed::State::Listening);
        QCOMPARE(must(feed.enable()), "Ex");
        QCOMPARE(m_cluster.run(1, Command("CONFIG", "GET", "notify-keyspace-events")).at(1).bytes, "lxE");
        QCOMPARE(m_cluster.run(0, Command("CONFIG", "GET", "notify-keyspace-events")).at(1).bytes, "xKE");
        QTRY_COMPARE(feed.state(), ExpiryFeed::State::Listening);
        for (int number = 0; number < 30; ++number) {
            m_cluster.run(0, Command("SET", QByteArray("shop:" + QByteArray::number(number)), "x", "PX", 1));
        }
        QTRY_COMPARE(heard.size(), 30);
    }

    void scriptThatSoundsLikeTheClusterRunsOnce()
    {
        Client client(m_cluster.adminLogin(), writable);
        const char* script = "redis.call('INCR', KEYS[1]) return redis.error_reply(ARGV[1])";
        const QByteArray moved = "MOVED 1 127.0.0.1:" + QByteArray::number(m_cluster.process(0).port());
        QVERIFY(must(client.callVerbatim(Command("EVAL", script, 1, "n", "TRYAGAIN later"))).isError());
        QVERIFY(must(client.callVerbatim(Command("EVAL", script, 1, "n", moved))).isError());
        QCOMPARE(m_cluster.run(0, Command("GET", "n")).bytes, "2");
    }

    void farServerCannotLeadToThisMachine()
    {
        Endpoint far{.host = "cache.example"};
        const NodeAddress local{"127.0.0.1", 7000};
        VERIFY_CONTAINS(errorOf(checkAnnounced(far, local)).remedy, "Map that address");
        QVERIFY(checkAnnounced(far, {"10.0.0.5", 7000}).has_value());
        QVERIFY(checkAnnounced({.host = "localhost"}, local).has_value());
        far.addressMap = {must(parseAddressMapping("127.0.0.1=cache.example"))};
        QVERIFY(checkAnnounced(far, local).has_value());
    }

    void redirectsInEveryForm()
    {
        const NodeAddress asked{"seed", 1};
        const auto target = [&](const QByteArray& text) {
            const std::optional<Redirect> redirect =
                Redirect::in({.type = Reply::Type::Error, .bytes = text}, asked);
            return redirect ? redirect->node.text() : QString("none");
        };
        QCOMPARE(target("MOVED 7460 :6380"), "seed:6380");
        QCOMPARE(target("MOVED 7460 ?:6380"), "seed:6380");
        QCOMPARE(target("ASK 0 ::1:6380"), "[::1]:6380");
        QCOMPARE(target("MOVED 16384 a:1"), "none");
        QCOMPARE(target("MOVED 1 a:70000"), "none");
        QCOMPARE(target("MOVED 1"), "none");
    }
};

SCORELINE_TEST(ClusterTest);

} // namespace scoreline

#include "cluster_test.moc"
