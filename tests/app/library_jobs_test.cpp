#include "models/base/values/raw_json.h"
#include "tests/models/queues/library_support.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/server_load.h"

namespace scoreline {

using namespace queues;

/// A library's job is explained and run as its library would, and looking for one costs little.
class LibraryJobsTest : public QObject {
    Q_OBJECT

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), line); }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void aForcedChangeReportsTheLibrarysState()
    {
        m_server.run("HSET", "bull:emails:meta", "version", "bullmq:5");
        m_server.run("HSET", "bull:emails:712", "name", "mail", "failedReason", "timeout");
        m_server.run("ZADD", "bull:emails:failed", 1'797'768'000'000, "712");
        const CliRun run = cli("job uncancel bull:emails:failed 712 --force");
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.output,
                        "712 is in the Failed lane of the BullMQ queue emails. It failed permanently");
        QCOMPARE(cli("--json job uncancel bull:emails:failed 712 --force").fields({"state", "accepted"}),
                 R"(["dead",false])");
    }

    void aSetWithoutKnownJobsIsNotOurQueue()
    {
        m_server.run("HSET", "bull:emails:meta", "version", "bullmq:5");
        m_server.run("SET", "bull:emails:id", 712);
        m_server.run("ZADD", "bull:emails:extra", 1'797'768'000'000, "712");
        const CliRun run = cli("job retry bull:emails:extra 712 --force");
        VERIFY_CONTAINS(run.output, "712 is missing. It is in none of this queue's lanes.");
        QCOMPARE(cli("--json job retry bull:emails:extra 712 --force").fields({"state"}), R"(["missing"])");
    }

    void aRetryByHandCostsSidekiqNoAttempt_data()
    {
        QTest::addColumn<QByteArray>("key");
        QTest::addColumn<QByteArray>("count");
        QTest::newRow("retry") << QByteArray("retry") << QByteArray("2");
        QTest::newRow("dead") << QByteArray("dead") << QByteArray("2");
        QTest::newRow("schedule") << QByteArray("schedule") << QByteArray("3");
    }

    void aRetryByHandCostsSidekiqNoAttempt()
    {
        QFETCH(QByteArray, key);
        QFETCH(QByteArray, count);
        addSidekiqRetries(m_server, 1);
        m_server.run("RENAME", "retry", key);
        QCOMPARE(cli("job promote " + key + " j1").status, 0);
        QCOMPARE(RawJson(m_server.run("LINDEX", "queue:mail", 0).bytes).raw("retry_count"), count);
    }

    void rqPutsARetryFirstIfItAsksForThat()
    {
        m_server.run("SADD", "rq:queues", "rq:queue:mail");
        m_server.run("RPUSH", "rq:queue:mail", "waiting");
        for (const QByteArray& id : Names{"new", "retried"}) {
            m_server.run("ZADD", "rq:scheduled:mail", 3'797'768'000, id);
            m_server.run("HSET", QByteArray("rq:job:" + id), "status", "scheduled", "origin", "mail",
                         "created_at", "2026-12-20T11:00:00.000000Z", "enqueue_at_front_on_retry", 1,
                         "ended_at", id == "new" ? "" : "2026-12-20T12:00:00.000000Z");
            QCOMPARE(cli("job promote rq:scheduled:mail " + id).status, 0);
        }
        QCOMPARE(m_server.run("LINDEX", "rq:queue:mail", 0).bytes, "retried");
        QCOMPARE(m_server.run("LINDEX", "rq:queue:mail", 2).bytes, "new");
    }

    void aJobIsFoundByItsIdInSmallSteps()
    {
        addSidekiqRetries(m_server, 20'000);
        SeenQueue queue(m_server.adminLogin(), "retry");
        qint64 longestStep = 0;
        const QObject listener;
        connect(
            &queue.session->client.log(), &CommandLog::recorded, &listener, [&](const LoggedBatch& batch) {
                for (const LoggedCommand& entry : batch.commands) {
                    if (entry.command.name() == "ZSCAN") {
                        longestStep = std::max(longestStep, entry.command.arguments().last().toLongLong());
                    }
                }
            });
        QCOMPARE(queue.job("j19999").rank, 19'998);
        QCOMPARE(queue.job("nobody").state, JobState::Missing);
        QVERIFY(longestStep > 100 && longestStep < 210);
    }

    void aPageOfLargeReadyJobsIsShorter()
    {
        addSidekiqRetries(m_server, 1);
        const QByteArray text(10'000'000, 'x');
        for (int number = 1; number <= 12; ++number) {
            m_server.run(
                "LPUSH", "queue:mail",
                QByteArray(R"({"jid":"r)" + QByteArray::number(number) + R"(","args":[")" + text + R"("]})"));
        }
        QCOMPARE(SeenQueue(m_server.adminLogin(), "retry").readyIds(), (Names{"r1", "r2", "r3"}));
    }
};

SCORELINE_TEST(LibraryJobsTest);

} // namespace scoreline

#include "library_jobs_test.moc"
