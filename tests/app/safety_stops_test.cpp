#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

/// Slips that would cost data, each refused with nothing changed.
class SafetyStopsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;

    CliRun cli(const QString& line) { return runCli(m_server->adminLogin(), "--json " + line); }
    qint64 changes()
    {
        const QString info = m_server->run("INFO", "persistence").bytes;
        return QRegularExpression(R"(rdb_changes_since_last_save:(\d+))")
            .match(info)
            .captured(1)
            .toLongLong();
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "deadlines", 4'000'000'000, "a", 4'000'000'001, "b");
        m_server->run("ZADD", "shop:expiry", 1'700'000'000, "a", -1, "b");
        m_server->run("ZADD", "orders:by-time", 1'700'000'000, "a");
        m_server->run("MSET", "record:a", 1, "record:b", 2);
        QCOMPARE(cli("job add mail first --unit s").status, 0);
        QCOMPARE(cli("job claim mail").status, 0);
    }

    void stops_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const QString sweep = "sweep %1 --action delete --record record:* --apply";
        QTest::newRow("a digit too many") << sweep.arg("deadlines") + " --cutoff 17000000000000"
                                          << "not look like a timestamp";
        QTest::newRow("never expires") << sweep.arg("shop:expiry") << "never expire";
        QTest::newRow("a whole time index") << sweep.arg("orders:by-time") << "time index";
        QTest::newRow("a queue's leases")
            << "sweep mail:leases:{mail} --action unlist --cutoff now+1h --apply"
            << "part of the job queue mail";
        QTest::newRow("request to an index") << "window hit shop:expiry --limit 5 --window 1s"
                                             << "Its name";
        QTest::newRow("request to a schedule") << "window hit deadlines --limit 5 --window 1s"
                                               << "probably not a rate limiter key";
        QTest::newRow("due in another unit") << "job add mail second --at 1800000000000"
                                             << "looks like milliseconds";
        QTest::newRow("times as plain") << "job add deadlines c --unit plain --now 5"
                                        << "look like seconds";
    }

    void stops()
    {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const qint64 before = changes();
        const CliRun run = cli(line);
        QCOMPARE(run.failure(), "3 safety-stop");
        VERIFY_CONTAINS(run.errors, cause);
        QCOMPARE(changes(), before);
        QCOMPARE(cli(line + " --force").status, 0);
        QVERIFY(changes() > before);
    }

    void anOddScoreDoesNotStopAQueuesWorkers()
    {
        m_server->run("ZADD", "mail", 1'800'000'000'000, "odd", 1'700'000'000, "due");
        QCOMPARE(cli("job claim mail").column("jobs", "id"), R"(["due"])");
    }

    void aRecordThatThePreviewCouldNotReadIsNotDeleted()
    {
        const Login blind = m_server->addUser("blind", "~* +@all -type");
        m_server->run("ZADD", "deadlines", 1'700'000'000, "a", 1'700'000'001, "b");
        const QString sweep = "--json sweep deadlines --action delete --record record:*";
        QCOMPARE(runCli(blind, sweep).fields({"selected", "unknown"}), "[2,2]");
        VERIFY_CONTAINS(runCli(blind, sweep + " --apply").errors, "+type");
        QCOMPARE(m_server->run("EXISTS", "record:a", "record:b").integer, 2);
    }

    void aJobThatAnotherProgramUnlistedCanBeEnqueuedAgain()
    {
        QCOMPARE(cli("job add mail lost --idempotency-key once").status, 0);
        m_server->run("ZREM", "mail", "lost");
        VERIFY_CONTAINS(cli("job status mail lost").output, "another program has removed it");
        QCOMPARE(cli("job add mail lost --idempotency-key once").fields({"enqueued"}), "[true]");
        QCOMPARE(cli("job add mail other --idempotency-key once").fields({"enqueued", "id"}),
                 R"([false,"lost"])");
    }

    void aScopeOnlyNarrowsAProfile()
    {
        const Policy saved{.readOnly = false, .scope = {"shop:*"}};
        QCOMPARE(must(saved.narrowedBy({.scope = {"shop:eu:*"}})), (Policy{true, {"shop:eu:*"}}));
        QCOMPARE(errorOf(saved.narrowedBy({.scope = {"*"}})).kind, ErrorKind::OutOfScope);
    }
};

SCORELINE_TEST(SafetyStopsTest);

} // namespace scoreline

#include "safety_stops_test.moc"
