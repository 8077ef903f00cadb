#include "tests/models/indexes/orders_fixture.h"
#include "tests/support/cli_runner.h"
#include "tests/support/port_forwarder.h"

namespace scoreline {

using namespace orders;

/// One endpoint that says "standalone" and answers CROSSSLOT.
class ShardedServiceTest : public QObject {
    Q_OBJECT

private:
    CliRun cli(const QString& line) { return runCli(m_port.login(), line); }
    qint64 keyCount() { return m_server->run("DBSIZE").integer; }

    std::unique_ptr<TestServer> m_server = startCluster();
    PortForwarder m_port{m_server->adminLogin()};
    QTemporaryDir m_folder;

private slots:
    /// 700 orders that expired long ago.
    void init()
    {
        QList<Command> writes{Command("FLUSHALL")};
        for (int number = 1; number <= 700; ++number) {
            const qint64 time = 1'700'000'000'000 + qint64{1000} * number;
            writes << Command("ZADD", "shop:expiry", time, member(number))
                   << Command("HSET", QByteArray("shop:" + member(number)), "at", time);
        }
        must(m_server->admin().callAll(writes));
    }

    void callsItselfStandalone()
    {
        TestSession session(m_port.login());
        must(session->client.open());
        QVERIFY(!session->client.server().isCluster);
    }

    void deleteSweepCrossesSlots()
    {
        m_server->run("ZADD", "shop:expiry", 1'700'000'000'000, "stranger");
        const CliRun run =
            cli("--json sweep shop:expiry --member o:* --record shop:o:* --action delete --apply");
        QCOMPARE(run.status, 0);
        QCOMPARE(run.fields({"unlisted", "records_deleted", "skipped", "atomic"}), "[700,700,1,false]");
        QCOMPARE(keyCount(), 1);
    }

    void archiveSweepAndRestoreCrossSlots()
    {
        const QString archive = m_folder.filePath("archive.jsonl");
        QCOMPARE(cli("--json sweep shop:expiry --member o:* --record shop:o:* --apply --action archive "
                     "--archive " +
                     archive)
                     .fields({"unlisted", "archived", "records_deleted"}),
                 "[700,700,700]");
        QCOMPARE(keyCount(), 0);
        QCOMPARE(cli("--json restore --apply " + archive)
                     .fields({"entries", "records_restored", "members_restored"}),
                 "[700,700,700]");
        QCOMPARE(keyCount(), 701);
    }

    void repairCrossesSlots()
    {
        m_server->run("UNLINK", "shop:o:1");
        m_server->run("ZREM", "shop:expiry", "o:2");
        QCOMPARE(cli(QString("reconcile shop:expiry --apply") + options).status, 0);
        QCOMPARE(m_server->run("ZRANGE", "shop:expiry", 0, 0).at(0).bytes, "o:2");
    }

    void backfillCrossesSlots()
    {
        QCOMPARE(cli(QString("backfill shop:new --unit ms --apply") + options).fields({"added"}), "[700]");
        QCOMPARE(m_server->run("ZCARD", "shop:new").integer, 700);
    }

    void writeThatCannotCrossSlotsSaysWhy()
    {
        m_server->run("ZADD", "shop:a", 1, "x");
        m_server->run("ZADD", "shop:b", 1, "x");
        for (const char* line :
             {"combine union shop:both shop:a shop:b --apply", "cutover shop:a shop:b --apply"}) {
            const CliRun run = cli(line);
            VERIFY_CONTAINS(run.errors, "different slots");
            VERIFY_CONTAINS(run.errors, "hash tag");
        }
        QCOMPARE(keyCount(), 703);
    }
};

SCORELINE_TEST(ShardedServiceTest);

} // namespace scoreline

#include "sharded_service_test.moc"
