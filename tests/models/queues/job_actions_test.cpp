#include "models/keys/edits/change_plan.h"
#include "models/queues/actions/queue_actions.h"
#include "tests/models/queues/twin_servers.h"
#include "tests/support/cutting_proxy.h"
#include "tests/support/failed_jobs.h"

namespace scoreline {

using namespace queues;

/// Bulk actions are bounded, stoppable and safe to repeat.
class JobActionsTest : public QObject {
    Q_OBJECT

    SeenQueue seen(const QByteArray& key = "bull:emails:failed") { return {m_server.adminLogin(), key}; }
    qint64 waiting() { return m_server.run("LLEN", "bull:emails:wait").integer; }
    qint64 failed() { return m_server.run("ZCARD", "bull:emails:failed").integer; }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void aPreviewWritesNothingAndAChangedJobIsSkipped()
    {
        addFailedJobs(m_server, 300);
        SeenQueue queue = seen();
        const QStringList before = comparableContent(m_server);
        const JobActionPlan plan = queue.planAll({.error = "ECONNREFUSED"}, JobAction::Retry);
        QCOMPARE(plan.summary(), "Retry 100 jobs");
        QCOMPARE(queue.planAll({}, JobAction::Remove).summary(), "Remove 300 jobs");
        QCOMPARE(comparableContent(m_server), before);

        m_server.run("ZINCRBY", "bull:emails:failed", 5000, 3);
        m_server.run("ZREM", "bull:emails:failed", 6);
        QCOMPARE(must(queue.run(plan)).text(),
                 "Retried 98 jobs. 2 skipped, each because " + changedMeanwhileText() + u'.');
        QCOMPARE(must(queue.run(plan)).counts.changed, 0);
        QCOMPARE(waiting(), 98);
        QCOMPARE(failed(), 201);
    }

    void aStoppedRetryIsFinishedByRunningItAgain()
    {
        addFailedJobs(m_server, 5000);
        SeenQueue queue = seen();
        const JobActionPlan plan = queue.planAll({}, JobAction::Retry);
        std::stop_source stop;
        const auto stopIt = [&stop](const Progress& progress) {
            return progress.done > 0 && stop.request_stop();
        };
        const JobActionReport report = must(queue.run(plan, {stop.get_token(), stopIt}));
        QVERIFY(report.ending.stopped && report.counts.changed < 5000);
        QCOMPARE(waiting(), report.counts.changed);
        must(queue.run(plan));
        QCOMPARE(waiting(), 5000);
        QCOMPARE(failed(), 0);
    }

    void aLostReplyIsUnknownAndLosesNothing_data()
    {
        QTest::addColumn<bool>("removes");
        QTest::newRow("retry") << false;
        QTest::newRow("remove") << true;
    }

    void aLostReplyIsUnknownAndLosesNothing()
    {
        QFETCH(bool, removes);
        CuttingProxy proxy(m_server.adminLogin());
        const JobAction action = removes ? JobAction::Remove : JobAction::Retry;
        std::optional<CuttingProxy::Cut> cut;
        // The first round loads the script, and the second finds its step.
        for (int round = 0; round < 3; ++round) {
            m_server.run("FLUSHALL");
            addFailedJobs(m_server, 10);
            SeenQueue queue(proxy.login(), "bull:emails:failed");
            const JobActionPlan plan = queue.planAll({}, action);
            proxy.expect(round == 2 ? cut : std::nullopt);
            const Result<JobActionReport> report = queue.run(plan);
            if (round < 2) {
                const auto isScript = [](const Command& step) { return step.name().startsWith("EVAL"); };
                cut = {std::ranges::find_if(proxy.steps(), isScript) - proxy.steps().begin(), true};
                continue;
            }
            QCOMPARE(errorOf(report).kind, ErrorKind::UnknownOutcome);
            TRY_EQUAL(failed(), 0);
            SeenQueue again = seen();
            if (removes) {
                const RecordedChange change = must(findChangeToUndo(queue.journal, {}));
                must(runJobUndo(*again.session, queue.journal,
                                must(planJobUndo(*again.session, queue.journal, change)), Force::No));
            } else {
                QCOMPARE(must(again.run(plan)).counts.changed, 0);
            }
            QCOMPARE(removes ? failed() : waiting(), 10);
        }
    }

    void aRemovalIsUndoneUnlessTheIdIsInUse()
    {
        addFailedJobs(m_server, 2500);
        m_server.run("RPUSH", "bull:emails:7:logs", "one", QByteArray("\xff\x00two", 5));
        m_server.run("HSET", "bull:emails:7", "data", QByteArray("\xff\x00\"\\", 4));
        const QStringList before = comparableContent(m_server);
        SeenQueue queue = seen();
        JobActionReport report = must(queue.run(queue.planAll({}, JobAction::Remove)));
        QCOMPARE(m_server.run("KEYS", "bull:emails:[0-9]*").size(), 0);
        QCOMPARE(queue.undo(report).restored, 2500);
        m_server.run("DEL", "bull:emails:events");
        QCOMPARE(differences(comparableContent(m_server), before), "");

        report = must(queue.run(queue.planAll({.text = "651"}, JobAction::Remove)));
        m_server.run("HSET", "bull:emails:651", "name", "newcomer");
        QCOMPARE(queue.undo(report).skipped, 1);
        QCOMPARE(m_server.run("HLEN", "bull:emails:651").integer, 1);
    }

    void anUndoFollowsAResume_data()
    {
        QTest::addColumn<QByteArray>("version");
        for (const char* version : {"bullmq:6.9.0", "bullmq:5.63.0", "bull"}) {
            QTest::newRow(version) << QByteArray(version);
        }
    }

    void anUndoFollowsAResume()
    {
        QFETCH(QByteArray, version);
        addFailedJobs(m_server, 3);
        m_server.run("LPUSH", "bull:emails:wait", 1, 2, 3);
        m_server.run("DEL", "bull:emails:failed");
        version == "bull" ? m_server.run("DEL", "bull:emails:meta")
                          : m_server.run("HSET", "bull:emails:meta", "version", version);
        SeenQueue queue = seen("bull:emails:wait");
        must(setPaused(*queue.session, queue.source, true, Force::No));
        const JobActionReport report = must(queue.run(queue.planAll({}, JobAction::Remove)));
        must(setPaused(*queue.session, queue.source, false, Force::No));
        QCOMPARE(queue.undo(report).restored, 3);
        QCOMPARE(waiting(), 3);
    }

    void aLockedJobIsNotRemoved()
    {
        addFailedJobs(m_server, 2);
        m_server.run("SET", "bull:emails:1:lock", "token");
        SeenQueue queue = seen();
        QCOMPARE(must(queue.run(queue.planAll({}, JobAction::Remove))).counts.skipped, 1);
        QCOMPARE(m_server.members("bull:emails:failed"), Names{"1"});
    }

    void anUnknownVersionIsRefused()
    {
        addFailedJobs(m_server, 2);
        m_server.run("HSET", "bull:emails:meta", "version", "bullmq:7.0.0");
        const QStringList before = comparableContent(m_server);
        SeenQueue queue = seen();
        for (const JobAction action : {JobAction::Retry, JobAction::Remove}) {
            const SelectedJobs jobs = must(selectJobs(*queue.session, {queue.source}, {}, action));
            VERIFY_CONTAINS(errorOf(planJobAction(*queue.session, action, jobs)).cause, "7.0.0");
        }
        VERIFY_CONTAINS(errorOf(setPaused(*queue.session, queue.source, true, Force::No)).cause, "7.0.0");
        VERIFY_CONTAINS(
            errorOf(addJob(*queue.session, queue.source, {.name = "a", .payload = "{}"}, Force::No)).cause,
            "7.0.0");
        QCOMPARE(comparableContent(m_server), before);
    }

    void aReadOnlySessionWritesNothing()
    {
        addFailedJobs(m_server, 2);
        SeenQueue queue = seen();
        TestSession readOnly(m_server.adminLogin(), {.readOnly = true});
        const QStringList before = comparableContent(m_server);
        const JobActionPlan plan = queue.planAll({}, JobAction::Retry);
        QVERIFY(errorKindOf(runJobAction(*readOnly, queue.journal, plan, Force::Yes)));
        QVERIFY(errorKindOf(setPaused(*readOnly, queue.source, true, Force::Yes)));
        QVERIFY(errorKindOf(addJob(*readOnly, queue.source, {.name = "a", .payload = "{}"}, Force::Yes)));
        QCOMPARE(comparableContent(m_server), before);
    }

    void aStreamsEntriesAreClaimedAndAcknowledged()
    {
        m_server.run("XGROUP", "CREATE", "orders", "billing", 0, "MKSTREAM");
        for (int number = 1; number <= 4; ++number) {
            m_server.run("XADD", "orders", QByteArray::number(1'797'768'000'000 + number) + "-0", "customer",
                         4710 + number);
        }
        m_server.run("XREADGROUP", "GROUP", "billing", "gone", "COUNT", 3, "STREAMS", "orders", ">");
        const auto pendingOf = [&](const char* consumer) {
            return m_server.run("XPENDING", "orders", "billing", "-", "+", 10, consumer).size();
        };
        SeenQueue queue = seen("orders");
        const JobActionPlan stale = queue.planAll({.text = "4711"}, JobAction::Acknowledge);
        const SelectedJobs pending = must(selectJobs(*queue.session, {queue.source}, {}, JobAction::Claim));
        QCOMPARE(
            must(queue.run(must(planJobAction(*queue.session, JobAction::Claim, pending, "alive")))).text(),
            "Claimed 3 entries.");
        QCOMPARE(pendingOf("alive"), 3);
        QCOMPARE(must(queue.run(stale)).counts.skipped, 1);

        const JobActionReport report =
            must(queue.run(queue.planAll({.text = "4712"}, JobAction::Acknowledge)));
        QCOMPARE(pendingOf("alive"), 2);
        QCOMPARE(queue.undo(report).restored, 1);
        QCOMPARE(pendingOf("alive"), 3);
        QCOMPARE(m_server.run("XLEN", "orders").integer, 4);

        const JobActionReport all = must(queue.run(queue.planAll({}, JobAction::Acknowledge)));
        m_server.run("XDEL", "orders", "1797768000001-0");
        QCOMPARE(queue.undo(all).restored, 2);
        QCOMPARE(pendingOf("alive"), 2);
    }
};

SCORELINE_TEST(JobActionsTest);

} // namespace scoreline

#include "job_actions_test.moc"
