#include "models/health/hot_keys/survey.h"
#include "models/health/overview/database_reading.h"
#include "models/indexes/reconcile/survey.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

#include <QDateTime>

namespace scoreline {

using namespace indexes;
using namespace health;

/// The doctor, rate windows and hot keys claim no more than they have seen.
class TrueReportsTest : public QObject {
    Q_OBJECT

    static constexpr qint64 noon = 1'797'768'000;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), line); }
    CliRun window(const QString& line)
    {
        return cli("--now 2026-12-20T12:00:00Z window " + line + " --window 60s");
    }

    /// The record of the hundredth order, which no sample meets, is gone.
    void addOrders()
    {
        m_server.run("EVAL",
                     "for n = 1, 500 do redis.call('ZADD', 'orders', 1700000000000 + n, n) "
                     "redis.call('SET', 'order:' .. n, 'x') end",
                     0);
        m_server.run("DEL", "order:100");
    }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void doctorFailsForAUserWhoMayReadNoKey()
    {
        m_server.run("ZADD", "mail:queue", 1, "a");
        for (const char* rules : {"~other:* +@all", "~* +@all -zrange"}) {
            const CliRun run = runCli(m_server.addUser("app", rules), "--json doctor");
            QCOMPARE(run.failure(), "3 acl");
            QCOMPARE(run.column("not_checked", "id"), R"(["all"])");
        }
        QCOMPARE(runCli(m_server.addUser("app", "~other:* +@all"), "--json hot-keys").failure(), "3 acl");
    }

    void aSampleSaysHowMuchItCovered()
    {
        addOrders();
        const CliRun run = cli("--json doctor --match orders --record order:*");
        QCOMPARE(run.column("sampled", "id"), R"(["orphans","composite-members"])");
        QCOMPARE(run.column("sampled", "looked_at"), "[48,48]");
        QCOMPARE(run.column("sampled", "total"), "[500,500]");
        VERIFY_CONTAINS(cli("doctor --match orders --record order:* --ignore composite-members").output,
                        "No problems found in 1 key. 1 check covered only a sample.\n\nChecked on a sample "
                        "only:\n  Members without a record (orphans)  orders\n    No problems in a sample of "
                        "48 of 500 members. Use Reconcile to check them all.");
        const QTemporaryDir files;
        for (const char* name : {"orders.md", "orders.html"}) {
            VERIFY_CONTAINS(cli("report orders --record order:* --output " + files.filePath(name)).output,
                            "2 checks covered only a sample.");
            VERIFY_CONTAINS(contentOf(files.filePath(name)),
                            "Only sampled: Members without a record (orphans): No problems in a sample of 48 "
                            "of 500 members.");
        }
        m_server.run("ZREMRANGEBYRANK", "orders", 48, -1);
        QCOMPARE(cli("--json doctor --match orders --record order:*").fields({"sampled"}), "[[]]");
    }

    void windowsAndLocksAreSampledToo()
    {
        m_server.run("HSET", "bull:mail:meta", "version", "bullmq:5");
        m_server.run("ZADD", "bull:mail:failed", 1'797'768'000'000, "0");
        m_server.run("EVAL",
                     "for n = 1, 550 do redis.call('LPUSH', 'bull:mail:active', n) "
                     "redis.call('SET', 'bull:mail:' .. n .. ':lock', 'x') "
                     "redis.call('ZADD', 'shop:ratelimit:ann', ARGV[1] - n, 'r' .. n) end",
                     0, QDateTime::currentMSecsSinceEpoch());
        const CliRun run = cli("--json doctor");
        QCOMPARE(run.column("sampled", "id"), R"(["member-is-score","lease-expired"])");
        QCOMPARE(run.column("sampled", "looked_at"), "[48,500]");
    }

    void whatReconcileFoundIsAFindingUntilItIsPutRight()
    {
        addOrders();
        TestSession session(m_server.adminLogin());
        const IndexRecords records(must(describeKey(*session, "orders")),
                                   must(RecordMapping::make("*", "order:*")), std::nullopt);
        Reconciliations reconciled;
        reconciled.keep(must(surveyIndex(*session, records, {})), localNow());
        const LocalData known{.reconciliations = &reconciled};
        const Diagnosis diagnosis = must(readDatabaseStatus(*session, "orders", 10, known)).diagnosis;
        QCOMPARE(diagnosis.findings.size(), 1);
        VERIFY_CONTAINS(diagnosis.findings.first().message, ": 1 member has no record.");
        m_server.run("SET", "order:100", "x");
        QCOMPARE(must(readDatabaseStatus(*session, "orders", 10, known)).diagnosis.findings.size(), 0);
    }

    void eachRequestCountsInItsOwnUnit()
    {
        m_server.run("ZADD", "rl:ann", noon - 30, "a", noon - 20, "b", noon - 10, "c", (noon - 45) * 1000,
                     "d", (noon - 5) * 1000, "e", (noon - 70) * 1000, "stale");
        for (const QString& unit : QStringList{"", " --unit s", " --unit ms", " --unit us"}) {
            QCOMPARE(window("status rl:ann --limit 5 --json" + unit)
                         .fields({"used", "remaining", "retry_after_ms"}),
                     "[5,0,15000]");
        }
        VERIFY_CONTAINS(window("status rl:ann --limit 5 --unit s").output,
                        "Requests with timestamps that are not in seconds: 2.");
        QCOMPARE(window("status rl:ann --limit 4 --json").fields({"retry_after_ms"}), "[30000]");
        QCOMPARE(window("what-if rl:ann --limit 5 --json").fields({"replayed", "busiest_window"}), "[6,5]");
    }

    void subjectsOfARareUnitAreCounted()
    {
        m_server.run("EVAL", "for n = 1, 20000 do redis.call('ZADD', 'rl:' .. n, ARGV[1], 'a') end", 0,
                     (noon - 1) * 1000);
        m_server.run("ZADD", "rl:seconds", noon - 3, "a", noon - 2, "b", noon - 1, "c", noon, "d");
        m_server.run("ZADD", "rl:mixed", noon - 3, "a", (noon - 2) * 1000, "b", (noon - 1) * 1'000'000, "c");
        for (const QString& unit : QStringList{"", " --unit ms"}) {
            const CliRun run = window("subjects rl:* --limit 3 --count 3 --json" + unit);
            QCOMPARE(run.fields({"total", "throttled", "unknown"}), "[20002,2,0]");
            QCOMPARE(run.column("subjects", "used"), "[4,3,1]");
        }
    }

    void theLargestOfManySetsIsFound()
    {
        for (int part = 0; part < 4; ++part) {
            m_server.run("EVAL", "for n = 1, 50000 do redis.call('ZADD', ARGV[1] .. ':' .. n, 1, 'a') end", 0,
                         part);
        }
        for (int part = 0; part < 3; ++part) {
            m_server.run("EVAL", "for n = 1, 50000 + ARGV[1] do redis.call('ZADD', 'z' .. ARGV[1], n, n) end",
                         0, part);
        }
        TestSession session(m_server.adminLogin());
        const Survey survey = must(surveyKeys(*session, "*"));
        const QList<KeyLoad> keys = ranked(survey.keys, Ranking::Size);
        QCOMPARE((Names{keys[0].key, keys[1].key, keys[2].key}), (Names{"z2", "z1", "z0"}));
        QCOMPARE(leaderText(survey, keys, Ranking::Size),
                 "z2 is the largest: 50,002 members, 14% of the total.");
        VERIFY_CONTAINS(survey.coverageText(),
                        "200,003 sorted sets were measured. The largest 10,000 are ranked.");
    }

    void noKeyIsTheLargestWhileOneIsUnknown()
    {
        m_server.run("ZADD", "shop:a", 1, "a");
        m_server.run("ZADD", "secret", 1, "a", 2, "b");
        VERIFY_CONTAINS(runCli(m_server.addUser("app", "~shop:* +@all"), "hot-keys").output,
                        "shop:a holds 1 member. A set that was not measured may be larger.");
    }
};

SCORELINE_TEST(TrueReportsTest);

} // namespace scoreline

#include "true_reports_test.moc"
