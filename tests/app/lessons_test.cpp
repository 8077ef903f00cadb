#include "models/indexes/retention/sweep.h"
#include "models/keys/timeline/member_page.h"
#include "models/limiters/sliding_log/limiter.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

using namespace limiters;
using namespace indexes;

namespace {

const char* const window = "atlasmart:ch06:ratelimit:user7";
const char* const scheduler = "atlasmart:ch06:scheduler";
const char* const expiry = "atlasmart:ch06:expiry-index";

} // namespace

class LessonsTest : public QObject {
    Q_OBJECT

private:
    qint64 customerRecords() { return m_server.run("KEYS", "atlasmart:ch06:customer:*").size(); }

    TestServer m_server;
    Login m_student = m_server.addUser("atlasmart-app", QString("~atlasmart:ch06:* ") + typicalAppRules);

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("ZADD", window, 100, "req:a", 120, "req:b", 170, "req:c");
        m_server.run("ZADD", scheduler, 1000, "job:a", 2000, "job:b", 3000, "job:c");
        m_server.run("ZADD", expiry, 100, "customer:temp1", 150, "customer:temp2", 500, "customer:temp3");
        m_server.run("MSET", "atlasmart:ch06:customer:temp1", "x", "atlasmart:ch06:customer:temp2", "x");
    }

    void limiterMechanics()
    {
        TestSession session(m_student);
        must(session->clock.setManually(RawScore{170}));
        const KeyFacts facts = must(describeKey(*session, window));
        const LimiterStatus status =
            must(readLimiter(*session, facts, must(LimiterRule::make(5, RawScore{60}, facts.codec))));
        QCOMPARE(status.stale, 1);
        QCOMPARE(status.usage.used, 2);
        const SweepPlan plan =
            must(previewSweep(*session, facts, SweepAction::RemoveFromIndex, RawScore{110}));
        QCOMPARE(must(runSweep(*session, plan, Force::No)).removed, 1);
        QCOMPARE(m_server.members(window), (Names{"req:b", "req:c"}));
    }

    void limiterMechanicsOnTheCommandLine()
    {
        const CliRun run =
            runCli(m_student, QString("--json --now 170 window hit %1 --limit 2 --window 60").arg(window));
        QCOMPARE(run.fields({"pruned", "used", "allowed"}), "[1,2,false]");
        QCOMPARE(m_server.members(window), (Names{"req:b", "req:c"}));
    }

    void discovery()
    {
        TestSession session(m_student);
        const MemberPage page =
            must(readPage(*session, {.key = scheduler, .range = {.to = 2100}, .count = 10}));
        QCOMPARE(page.rows.size(), 2);
        QCOMPARE(page.rows[0].member.name, "job:a");
        QCOMPARE(page.rows[1].member.name, "job:b");
        QCOMPARE(m_server.members(scheduler).size(), 3);
    }

    void discoveryOnTheCommandLine()
    {
        const CliRun run =
            runCli(m_student, QString("--json --now 2100 show %1 --to now --count 10").arg(scheduler));
        QCOMPARE(run.column("rows", "member"), "[\"job:a\",\"job:b\"]");
        QCOMPARE(run.fields({"members", "unit"}), "[3,\"plain\"]");
    }

    void expirationIndex()
    {
        TestSession session(m_student);
        must(session->clock.setManually(RawScore{200}));
        const SweepPlan plan = must(previewSweep(*session, must(describeKey(*session, expiry)),
                                                 SweepAction::RemoveFromIndex, FromNow()));
        QCOMPARE(plan.sample.size(), 2);
        QCOMPARE(plan.sample[0].member.name, "customer:temp1");
        QCOMPARE(plan.sample[1].member.name, "customer:temp2");
        must(runSweep(*session, plan, Force::No));
        QCOMPARE(m_server.members(expiry), Names{"customer:temp3"});
        QCOMPARE(customerRecords(), 2);
    }

    void expirationIndexOnTheCommandLine()
    {
        const QString sweep = QString("--json sweep %1 --action unlist --cutoff 200").arg(expiry);
        QCOMPARE(runCli(m_student, sweep).column("sample", "member"),
                 "[\"customer:temp1\",\"customer:temp2\"]");
        QCOMPARE(runCli(m_student, sweep + " --apply").fields({"unlisted", "records_deleted"}), "[2,0]");
        QCOMPARE(m_server.members(expiry), Names{"customer:temp3"});
        QCOMPARE(customerRecords(), 2);
    }
};

SCORELINE_TEST(LessonsTest);

} // namespace scoreline

#include "lessons_test.moc"
