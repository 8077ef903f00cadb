#include "models/keys/patterns/queue_layout.h"
#include "tests/support/cli_runner.h"
#include "tests/ui/support/window_driver.h"
#include "ui/kit/widgets/row_table.h"

#include <QPlainTextEdit>
#include <QTreeView>

namespace scoreline {

class JobsWindowTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    QueueKeys m_keys{"mail"};
    std::unique_ptr<WindowDriver> m_user;

    void job(const QString& line) { QCOMPARE(runCli(m_server.adminLogin(), "job " + line).status, 0); }
    void open() { m_user->open(m_server.adminLogin(), {.readOnly = false}, "mail", "jobs"); }
    qint64 sizeOf(const QByteArray& key) { return m_server.run("ZCARD", key).integer; }

    void startWorkers(const QString& jobTime, const QString& failures, const QString& lease)
    {
        m_user->choose("workers", "Speed and failures");
        m_user->type("jobTime", jobTime);
        m_user->type("failures", failures);
        m_user->type("workerLease", lease);
        m_user->click("saveHabits");
        m_user->choose("workers", "2 practice workers");
        AWAIT(m_user->shows("startWorkers"));
        QCOMPARE(sizeOf(m_keys.leases), 0);
        m_user->click("startWorkers");
    }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void aMenuStandsInForLaneTabsThatDoNotFit()
    {
        m_server.run("HSET", "bull:mail:meta", "version", "bullmq:5");
        m_server.run("ZADD", "bull:mail:failed", 1'797'768'000'000, "7");
        m_user->window().resize(1024, 640);
        m_user->open(m_server.adminLogin(), {}, "bull:mail:delayed", "jobs");
        m_user->choose("laneMenu", "Failed");
        AWAIT_EQUAL(m_user->column("jobs", 0), QStringList{"7"});
        const QWidget* table = m_user->find("jobs");
        QCOMPARE(table->visibleRegion().boundingRect(), table->rect());
    }

    void theTableScrollsToAFoundJob_data()
    {
        QTest::addColumn<QByteArray>("key");
        QTest::addColumn<QByteArray>("addJob");
        QTest::newRow("own") << QByteArray("mail") << QByteArray("'ZADD', 'mail', 1797768000000, id");
        QTest::newRow("newest first")
            << QByteArray("bull:mail:delayed") << QByteArray("'ZADD', 'bull:mail:failed', 1797768000000, id");
        QTest::newRow("it is an array")
            << QByteArray("bull:mail:delayed") << QByteArray("'LPUSH', 'bull:mail:wait', id");
        QTest::newRow("ids inside the members")
            << QByteArray("schedule")
            << QByteArray("'ZADD', 'schedule', 1797768000, cjson.encode({class = 'Mail', queue = 'mail', "
                          "args = {1}, jid = id})");
    }

    void theTableScrollsToAFoundJob()
    {
        QFETCH(const QByteArray, key);
        QFETCH(const QByteArray, addJob);
        m_server.run("HSET", "bull:mail:meta", "version", "bullmq:5");
        m_server.run("EVAL",
                     QByteArray("for n = 100, 399 do local id = 'job' .. n redis.call(" + addJob + ") end"),
                     0);
        m_user->open(m_server.adminLogin(), {}, key, "jobs");
        for (const char* id : {"job250", "job100", "job399", "job180"}) {
            m_user->enter("findJob", id);
            AWAIT_TEXT(m_user->text("inspector"), id);
            m_user->click("endSearch");
            AWAIT_TEXT(m_user->column("jobs", 0).join(u' '), id);
            AWAIT_EQUAL(m_user->find<RowTable>("jobs")->selection(), QList<QByteArray>{id});
        }
    }

    void findsAJobAndWalksItThroughFailureAndRetry()
    {
        job("add mail email:7 --in 1h --max-attempts 1");
        open();
        m_user->enter("findJob", "email:7");
        AWAIT_TEXT(m_user->text("inspector"), "Why has it not run?\nIt is not due yet.");
        m_user->click("endSearch");
        m_user->click("promote");
        AWAIT_TEXT(m_user->text("inspector"), "is waiting for a worker. It is next.");
        m_user->click("claim");
        m_user->click("extendChosen");
        AWAIT_TEXT(m_user->text("notice"), "The lease on email:7 now ends at");
        m_user->click("failChosen");
        AWAIT_TEXT(m_user->text("inspector"), "Its last attempt failed (marked as failed in Scoreline).");
        AWAIT_EQUAL(m_user->column("jobs", 1), QStringList{"✕ dead"});
        m_user->click("retry");

        m_user->click("reschedule");
        m_user->enter("due", "soon");
        AWAIT_TEXT(m_user->text("notice"), "is not a time");
        m_user->enter("due", "2030-01-01T00:00Z");
        AWAIT_TEXT(m_user->text("inspector"), "rescheduled to 2030-01-01 00:00:00 UTC");
        m_user->click("cancelJob");
        AWAIT_TEXT(m_user->text("inspector"), "It was cancelled at");
        m_user->click("noticeAction");
        AWAIT_EQUAL(m_server.run("ZSCORE", "mail", "email:7").score().value_or(0), 1'893'456'000'000.0);
    }

    void enqueuesManyAfterAPreview()
    {
        open();
        m_user->click("enqueue");
        m_user->type("jobId", "mail:{n}");
        m_user->type("count", "2,000,000");
        m_user->click("submitJob");
        AWAIT_TEXT(m_user->text("notice"), "from 1 to 1,000,000.");
        m_user->type("count", "1200");
        m_user->type("spread", "1m");
        VERIFY_CONTAINS(m_user->text("seriesPreview"), "Adds 1,200 jobs, mail:1 to mail:1200, due from");
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
        m_user->click("submitJob");
        AWAIT_TEXT(m_user->text("notice"), "Enqueued 1,200 jobs.");
        QCOMPARE(sizeOf("mail"), 1200);
    }

    void actsOnRowsAndOnARange()
    {
        job("fill mail j --count 11 --at 2030-01-01T00:00Z --spread 10m --apply");
        open();
        m_user->clickRow("jobs", 0);
        QTest::keyClick(m_user->find("jobs")->findChild<QTreeView*>(), Qt::Key_Down, Qt::ShiftModifier);
        AWAIT_TEXT(m_user->text("inspector"), "2 jobs selected");
        m_user->click("promote");
        m_user->click("confirmChange");
        AWAIT_TEXT(m_user->text("banner"), "2 jobs are overdue");

        constexpr double start = 1'893'456'000'000;
        const QPoint from = m_user->pointAt(start + 270'000);
        const QPoint to = m_user->pointAt(start + 450'000);
        QTest::mousePress(&m_user->canvas(), Qt::LeftButton, {}, from);
        QTest::mouseMove(&m_user->canvas(), to);
        QTest::mouseRelease(&m_user->canvas(), Qt::LeftButton, {}, to);
        AWAIT_TEXT(m_user->text("inspector"), "3 jobs selected");
        m_user->click("cancelJob");
        AWAIT(m_user->shows("confirmChange"));
        m_server.run("ZADD", "mail", start + 300'001, "came-later");
        m_user->click("confirmChange");
        AWAIT_TEXT(m_user->text("notice"), "Cancelled 3 jobs.");
        QCOMPARE(m_server.members("mail").join(' '), "j:1 j:2 j:3 j:4 j:5 came-later j:9 j:10 j:11");
    }

    void practiceWorkersAskFirstAndTheRatesAppear()
    {
        job("fill mail j --count 3000 --spread 1m --max-attempts 1 --apply");
        open();
        startWorkers("20ms", "50%", "10s");
        AWAIT(sizeOf(m_keys.done) > 0 && sizeOf(m_keys.dead) > 0);
        AWAIT_TEXT(m_user->text("banner"),
                   QRegularExpression(R"(Jobs become due at [1-9][\d.]*/s and finish at [1-9][\d.]*/s)"));

        m_user->clickTab("views", "Timeline");
        AWAIT_TEXT(m_user->text("work"), "2 practice workers are claiming the jobs of mail.");
        m_user->clickTab("views", "Jobs");
        m_user->choose("workers", "None");
        AWAIT_EQUAL(sizeOf(m_keys.leases), 0);
    }

    void crashedWorkersJobComesBack()
    {
        job("add mail only");
        open();
        startWorkers("1h", "0", "1s");
        AWAIT_EQUAL(sizeOf(m_keys.leases), 1);
        m_user->click("crash");
        AWAIT_TEXT(m_user->text("notice"), "crashed while running only.");
        AWAIT_TEXT(m_user->text("inspector"), "lease ran out; recovered");
        AWAIT_TEXT(m_user->text("inspector"), "Attempt: 2 of 5");
    }

    void quittingOffersToReleaseLeases()
    {
        job("fill mail j --count 3 --apply");
        open();
        startWorkers("1h", "0", "1m");
        AWAIT_EQUAL(sizeOf(m_keys.leases), 2);
        m_user->click("claim");
        AWAIT(m_user->shows("complete"));

        QVERIFY(!m_user->window().close());
        AWAIT(m_user->shows("quitAnyway"));
        QCOMPARE(m_user->text("quit"), "Stop, release and close");
        QVERIFY(!m_user->find<QPushButton>("quit")->isDefault());
        m_user->click("quit");
        AWAIT(!m_user->window().isVisible());
        QCOMPARE(sizeOf(m_keys.leases), 0);
        QCOMPARE(sizeOf("mail"), 3);
    }

    void leavingOffersToReleaseALease_data()
    {
        QTest::addColumn<QString>("answer");
        QTest::addColumn<qint64>("leasesLeft");
        QTest::newRow("release") << "leave" << qint64{0};
        QTest::newRow("keep") << "leaveAnyway" << qint64{1};
    }

    void leavingOffersToReleaseALease()
    {
        QFETCH(const QString, answer);
        QFETCH(const qint64, leasesLeft);
        job("add mail only");
        open();
        m_user->click("claim");
        AWAIT(m_user->shows("complete"));
        m_user->choose("server", "Practice server");
        AWAIT_TEXT(m_user->text("stakes"), "has claimed 1 job");
        m_user->find(answer)->setFocus();
        QTest::keyClick(m_user->find(answer), Qt::Key_Return);
        AWAIT(m_user->connections().source().isSandbox);
        QCOMPARE(sizeOf(m_keys.leases), leasesLeft);
    }

    void aReleaseOnAReadOnlyConnectionOffersToAllowWrites()
    {
        job("add mail only");
        open();
        m_user->click("claim");
        AWAIT(m_user->shows("complete"));
        m_user->connections().session()->client.setReadOnly(true);
        QVERIFY(!m_user->window().close());
        m_user->click("quit");
        auto* allow = m_user->find("quit")->window()->findChild<QPushButton*>("noticeAction");
        AWAIT_EQUAL(allow->text(), "Allow writes");
        allow->click();
        m_user->click("quit");
        AWAIT(!m_user->window().isVisible());
        QCOMPARE(sizeOf(m_keys.leases), 0);
    }

    void aReleaseThatIsCancelledTooLateKeepsTheWindowAndIsTold()
    {
        job("add mail only");
        open();
        m_user->click("claim");
        AWAIT(m_user->shows("complete"));
        QVERIFY(!m_user->window().close());
        m_user->find("quit");
        m_server.run("CLIENT", "PAUSE", 20'000, "WRITE");
        m_user->click("quit");
        m_user->click("cancel");
        m_server.run("CLIENT", "UNPAUSE");
        AWAIT_TEXT(m_user->text("notice"), "no longer holds any leases");
        QCOMPARE(sizeOf(m_keys.leases), 0);
        QVERIFY(m_user->window().isVisible() && !m_user->shows("complete"));
    }

    void libraryJobIsExplainedAndRunAfterItsCommandsAreShown()
    {
        m_server.loadFixture("bullmq.resp");
        m_server.run("HSET", "bull:emails:meta", "paused", 1);
        m_server.run("DEL", "bull:emails:20");
        m_user->open(m_server.adminLogin(), {.readOnly = false}, "bull:emails:delayed", "jobs");
        AWAIT_TEXT(m_user->text("banner"), "paused");
        QVERIFY(!m_user->shows("enqueue") && !m_user->shows("claim") && !m_user->shows("workers"));
        m_user->enter("findJob", "20");
        AWAIT_TEXT(m_user->text("inspector"), "record missing");
        m_user->enter("findJob", "2");
        AWAIT_TEXT(m_user->text("inspector"), "Last error");

        m_user->enter("findJob", "21");
        m_user->click("runNow");
        VERIFY_CONTAINS(m_user->find<QPlainTextEdit>("jobCommands")->toPlainText(),
                        "ZREM bull:emails:delayed 21");
        QVERIFY(!m_server.run("ZSCORE", "bull:emails:delayed", 21).isNil());
        m_user->click("confirmJobs");
        AWAIT_TEXT(m_user->text("notice"), "Made job 21 run now.");
        QVERIFY(m_server.run("ZSCORE", "bull:emails:delayed", 21).isNil());
    }

    void retentionIsAdjustable()
    {
        job("add mail a");
        open();
        m_user->click("queueSettings");
        m_user->enter("keep_done", "-1");
        AWAIT_TEXT(m_user->text("notice"), "Done jobs kept: \"-1\" is not valid.");
        m_user->enter("keep_done", "250");
        AWAIT_TEXT(m_user->text("notice"), "settings are saved");
        QCOMPARE(m_server.run("ZSCORE", m_keys.meta, "keep_done").bytes, "250");
    }
};

SCORELINE_TEST(JobsWindowTest);

} // namespace scoreline

#include "jobs_window_test.moc"
