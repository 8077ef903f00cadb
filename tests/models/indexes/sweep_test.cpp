#include "models/indexes/retention/sweep.h"
#include "models/queues/jobs/job_operations.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace scoreline {

using namespace queues;
using namespace indexes;

namespace {

constexpr double noonInSeconds = 1'797'768'000;

/// Unlisted, records deleted, skipped and unknown.
QString countsOf(const SweepReport& report)
{
    return QString("%1 %2 %3 %4")
        .arg(report.removed)
        .arg(report.recordsDeleted)
        .arg(report.skipped)
        .arg(report.unknown);
}

/// Sweeps `shop:expiry`, whose member `c:1` stands for the record `shop:c:1`.
struct Sweeper {
    explicit Sweeper(const Login& login, const Policy& policy = {.readOnly = false}) : session(login, policy)
    {
        mapTo("shop:c:*");
    }

    void mapTo(const QByteArray& record, const std::optional<QByteArray>& hash = {})
    {
        session->patterns.setOptions({.records = must(RecordMapping::make("c:*", record, hash))});
    }

    SweepPlan preview(SweepAction action = SweepAction::Delete, double cutoff = noonInSeconds)
    {
        return must(
            previewSweep(*session, must(describeKey(*session, "shop:expiry")), action, RawScore{cutoff}));
    }

    Task<SweepReport> run(const SweepPlan& plan) { return runSweep(*session, plan, Force::No); }

    TestSession session;
};

} // namespace

class SweepTest : public QObject {
    Q_OBJECT

private:
    /// `c:1` to `c:COUNT` expire a second apart, the last exactly at noon. `c:live` expires just after.
    void fill(int count)
    {
        QList<Command> writes{Command("ZADD", "shop:expiry", noonInSeconds + 1, "c:live"),
                              Command("SET", "shop:c:live", "x")};
        for (int number = 1; number <= count; ++number) {
            const QByteArray member = "c:" + QByteArray::number(number);
            writes << Command("ZADD", "shop:expiry", noonInSeconds - count + number, member)
                   << Command("SET", QByteArray("shop:" + member), "x");
        }
        must(m_server.admin().callAll(writes));
    }

    qint64 listed() { return m_server.run("ZCARD", "shop:expiry").integer; }
    qint64 records() { return m_server.run("KEYS", "shop:c:*").size(); }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void previewOnlyReads()
    {
        fill(3);
        m_server.run("DEL", "shop:c:2");
        Sweeper sweeper(m_server.adminLogin(), {.readOnly = true});
        const SweepPlan plan = sweeper.preview();
        QCOMPARE(plan.selected, 3);
        QCOMPARE(plan.outcomeTextOf(plan.sample[0]), "delete record and member");
        QCOMPARE(plan.recordText(plan.sample[1]), "already gone");
        QCOMPARE(errorKindOf(sweeper.run(plan)), ErrorKind::ReadOnly);
        QCOMPARE(listed(), 4);
    }

    void previewSamplesAllThatHasExpired()
    {
        fill(3000);
        m_server.run("EVAL", "for n = 1, 300 do redis.call('DEL', 'shop:c:' .. n) end", 0);
        const SweepPlan plan = Sweeper(m_server.adminLogin()).preview();
        QCOMPARE(plan.sample.size(), 200);
        QCOMPARE(plan.sample[19].member.name, "c:20");
        QCOMPARE(plan.sample.last().member.name, "c:3000");
        QVERIFY(plan.sampledWith(Presence::Present) > 150);
        QCOMPARE(plan.warnings, QStringList());
    }

    void deletesInBoundedBatches()
    {
        fill(1200);
        Sweeper sweeper(m_server.addUser("app", QString("~shop:* ") + typicalAppRules));
        QList<qint64> progress;
        const ProgressControl note{.onProgress = [&](const Progress& soFar) { progress.append(soFar.done); }};
        QCOMPARE(countsOf(must(runSweep(*sweeper.session, sweeper.preview(), Force::No, note))),
                 "1200 1200 0 0");
        QCOMPARE(progress, (QList<qint64>{500, 1000, 1200}));
        QCOMPARE(m_server.members("shop:expiry"), Names{"c:live"});
        QCOMPARE(records(), 1);
    }

    void unlistLeavesTheRecords()
    {
        fill(3);
        Sweeper sweeper(m_server.adminLogin());
        QCOMPARE(countsOf(must(sweeper.run(sweeper.preview(SweepAction::RemoveFromIndex)))), "3 0 0 0");
        QCOMPARE(records(), 4);
    }

    void deletesFieldsOfAHash()
    {
        fill(2);
        m_server.run("HSET", "shop:all", "1", "x", "2", "x", "live", "x");
        Sweeper sweeper(m_server.adminLogin());
        sweeper.mapTo("*", "shop:all");
        QCOMPARE(countsOf(must(sweeper.run(sweeper.preview()))), "2 2 0 0");
        QCOMPARE(m_server.run("HLEN", "shop:all").integer, 1);
        QCOMPARE(records(), 3);
    }

    void memberThatMovesAfterItWasReadSurvives()
    {
        fill(3);
        Sweeper sweeper(m_server.adminLogin());
        const SweepPlan plan = sweeper.preview();
        // On the sweep's own connection, this write comes between its read and its script.
        TaskSlot sweeping;
        std::optional<SweepReport> report;
        sweeping.start(sweeper.run(plan), [&](const Result<SweepReport>& result) { report = must(result); });
        must(sweeper.session->client.call(Command("ZADD", "shop:expiry", noonInSeconds + 60, "c:2")));
        QTRY_VERIFY(report);
        QCOMPARE(countsOf(report.value()), "2 2 1 0");
        QCOMPARE(m_server.members("shop:expiry"), (Names{"c:live", "c:2"}));
        QCOMPARE(m_server.run("EXISTS", "shop:c:2").integer, 1);
    }

    void forbiddenAndUnmappedMembersStayWithoutLooping()
    {
        fill(1200);
        m_server.run("ZADD", "shop:expiry", noonInSeconds - 5000, "stranger");
        Sweeper sweeper(m_server.addUser("app", "~shop:expiry ~shop:c:1??? +@all"));
        QCOMPARE(countsOf(must(runSweep(*sweeper.session, sweeper.preview(), Force::Yes))), "201 201 1 999");
        QCOMPARE(listed(), 1001);
        QCOMPARE(records(), 1000);
    }

    void recordsOutsideTheScopeStay()
    {
        fill(3);
        Sweeper sweeper(m_server.adminLogin(), {.readOnly = false, .scope = {"shop:expiry", "shop:c:1"}});
        QCOMPARE(countsOf(must(sweeper.run(sweeper.preview()))), "1 1 0 2");
    }

    void deniedCommandLosesNothing()
    {
        fill(3);
        for (const QString command : {"zrem", "unlink"}) {
            Sweeper sweeper(m_server.addUser("app", "~* +@all -" + command));
            QCOMPARE(errorOf(sweeper.run(sweeper.preview())).remedy,
                     "Ask for the ACL rule +" + command + u'.');
            QCOMPARE(listed(), 4);
            QCOMPARE(records(), 4);
        }
    }

    void stopEndsBetweenBatchesAndAnotherRunFinishes()
    {
        fill(1200);
        Sweeper sweeper(m_server.adminLogin());
        std::stop_source stop;
        const ProgressControl stopAtOnce{stop.get_token(), [&](const Progress&) { stop.request_stop(); }};
        const SweepReport report = must(runSweep(*sweeper.session, sweeper.preview(), Force::No, stopAtOnce));
        QVERIFY(report.ending.stopped);
        QCOMPARE(countsOf(report), "500 500 0 0");
        QCOMPARE(records(), 701);
        QCOMPARE(countsOf(must(sweeper.run(sweeper.preview()))), "700 700 0 0");
    }

    void lostReplyKeepsTheCountsSoFar()
    {
        fill(1200);
        LossyProxy proxy(m_server.adminLogin());
        Sweeper sweeper(proxy.login());
        proxy.loseReplyTo("EVAL", 1);
        const SweepReport report = must(sweeper.run(sweeper.preview()));
        QCOMPARE(report.ending.interruption.value().kind, ErrorKind::UnknownOutcome);
        QCOMPARE(report.removed, 500);
        QCOMPARE(listed(), 201);
        QCOMPARE(records(), 201);
    }

    void suspectMappingOrCutoffStopsUnlessForced()
    {
        fill(3);
        Sweeper sweeper(m_server.adminLogin());
        QCOMPARE(errorOf(sweeper.run(sweeper.preview(SweepAction::Delete, noonInSeconds * 1000))).cause,
                 "The cutoff is in the future, so this may remove members that have not expired yet. The "
                 "cutoff is in milliseconds, but the scores look like seconds.");
        sweeper.mapTo("shop:customer:*");
        VERIFY_CONTAINS(errorOf(sweeper.run(sweeper.preview())).cause, "the mapping may be wrong");
        QCOMPARE(listed(), 4);
        QCOMPARE(countsOf(must(runSweep(*sweeper.session, sweeper.preview(), Force::Yes))), "3 0 0 0");
    }

    void mixedUnitsAndQueuesStop()
    {
        fill(3);
        Sweeper sweeper(m_server.adminLogin());
        must(enqueueJobs(*sweeper.session, must(describeKey(*sweeper.session, "shop:expiry")),
                         {{.id = "job"}}, Force::Yes));
        m_server.run("ZADD", "shop:expiry", noonInSeconds * 1000, "c:millis");
        const Error error = errorOf(sweeper.run(sweeper.preview()));
        QCOMPARE(error.kind, ErrorKind::SafetyStop);
        VERIFY_CONTAINS(error.cause, "more than one unit");
        VERIFY_CONTAINS(error.cause, "This is a job queue");
    }

    void indexIsNeverItsOwnRecord()
    {
        m_server.run("ZADD", "shop:expiry", noonInSeconds, "c:expiry", noonInSeconds + 1, "c:live");
        Sweeper sweeper(m_server.adminLogin());
        sweeper.mapTo("shop:*");
        QCOMPARE(countsOf(must(runSweep(*sweeper.session, sweeper.preview(), Force::Yes))), "0 0 1 0");
        QCOMPARE(listed(), 2);
    }
};

SCORELINE_TEST(SweepTest);

} // namespace scoreline

#include "sweep_test.moc"
