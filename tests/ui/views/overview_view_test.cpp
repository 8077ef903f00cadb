#include "tests/models/health/incident_kit.h"
#include "tests/support/cli_runner.h"
#include "tests/ui/support/window_driver.h"

#include <QDBusConnection>
#include <QListView>
#include <QProcess>
#include <QTabBar>

namespace scoreline {

/// Takes the place of the desktop's notification service on a real session bus.
class NotificationService : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.Notifications")

public:
    QStringList received;

    // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): named by
    // the protocol
public slots:
    QStringList GetCapabilities() { return {"body", "body-markup"}; }
    uint Notify(const QString& /*application*/, uint /*replaces*/, const QString& /*icon*/,
                const QString& summary, const QString& body, const QStringList& /*actions*/,
                const QVariantMap& /*hints*/, int /*expiry*/)
    {
        received.append(summary + ": " + body);
        return 1;
    }
    // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)
};

class OverviewViewTest : public QObject, private IncidentKit {
    Q_OBJECT

    void connectToServer()
    {
        const Login login = m_server.adminLogin();
        m_user->connections().openProfile({.name = "test", .endpoint = login.endpoint},
                                          {.secrets = secretsOf(login)});
    }

    QStringList listed()
    {
        const QAbstractItemModel* rows = m_user->find<QListView>("subjectList")->model();
        QStringList titles;
        for (int row = 0; row < rows->rowCount(); ++row) {
            titles.append(rows->index(row, 0).data().toString());
        }
        return titles;
    }

    QStringList tabs()
    {
        const auto* bar = m_user->find<QTabBar>("views");
        QStringList titles;
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->isTabVisible(tab)) {
                titles.append(bar->tabText(tab));
            }
        }
        return titles;
    }

    std::optional<WindowDriver> m_user;

private slots:
    void init()
    {
        startOver();
        m_user.emplace();
    }

    void cleanup() { m_user.reset(); }

    void theWorstProblemIsOnTheFirstScreen()
    {
        addWaitingBullMqJobs("bull:<b>invoices", 40, ago(47min));
        addBullMqJob("bull:calm", "1", ago(1min));
        connectBullWorker("bull", "calm");
        m_server.run("ZADD", "sessions:expiry", ago(-1h), "ann");
        connectToServer();

        AWAIT_TEXT(m_user->text("problem1"), "<b>invoices: 40 jobs");
        VERIFY_CONTAINS(m_user->text("problem1"), "no worker");
        QVERIFY(!m_user->shows("problem2"));
        AWAIT_EQUAL(m_user->column("queueSubjects", 2), QStringList{"▲ No worker", "✓ Idle"});
        AWAIT_EQUAL(listed(),
                    QStringList{"Overview", "Queues", "<b>invoices", "calm", "Indexes", "sessions:expiry"});
        QVERIFY(!m_user->shows("keyTree"));
        QVERIFY(!m_user->shows("foldBottom"));
        AWAIT_TEXT(m_user->text("commandRate"), "Scoreline sends");

        m_user->click("problem1Link");
        AWAIT_TEXT(m_user->text("banner"), "no worker");
        AWAIT_TEXT(m_user->text("inspector"), "Remedy");
        QCOMPARE(tabs(), (QStringList{"Timeline", "Jobs", "Failures", "Schedules", "Workers", "Retention",
                                      "History", "Health", "Trace"}));

        m_user->clickTab("views", "History");
        AWAIT_TEXT(m_user->text("banner"), "no worker");
        AWAIT_TEXT(m_user->text("inspector"), "Waiting: 40");
        QVERIFY(m_user->shows("oldestWaitChart") && m_user->shows("memoryChart"));
    }

    void itIsLive()
    {
        addWaitingBullMqJobs("bull:mail", 3, ago(1h));
        connectToServer();
        AWAIT(m_user->shows("problem1"));
        m_server.run("DEL", "bull:mail:wait");
        connectBullWorker("bull", "mail");
        AWAIT_TEXT(m_user->text("banner"), "No problems found.");
        QVERIFY(!m_user->shows("problem1"));
    }

    void theLastStateStaysWhileTheServerIsAway()
    {
        std::optional<TestServer> server(std::in_place);
        server->run("SADD", "queues", "reports");
        server->run("LPUSH", "queue:reports", sidekiqJob("reports", 1, ago(3h)));
        const Login login = server->adminLogin();
        m_user->connections().openProfile({.name = "test", .endpoint = login.endpoint},
                                          {.secrets = secretsOf(login)});
        AWAIT(m_user->shows("problem1") && m_user->window().isSettled());
        server.reset();
        AWAIT_TEXT(m_user->text("caveat"), "Disconnected: the data shown is");
        VERIFY_CONTAINS(m_user->text("problem1"), "reports: 1 job");
        QVERIFY(!m_user->shows("banner"));
    }

    void allFindingsAreNotShownUnderTheLastQueue()
    {
        for (const char* queue : {"bull:a", "bull:b", "bull:c"}) {
            addWaitingBullMqJobs(queue, 2, ago(1h));
        }
        addWaitingBullMqJobs("bull:d", 2, ago(1h));
        m_server.run("HSET", "bull:d:meta", "paused", 1);
        connectToServer();
        m_user->clickRow("queueSubjects", 0);
        AWAIT(m_user->shows("keyName"));
        QTest::keyClick(&m_user->window(), Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(m_user->window().isSettled());
        const QString count = m_user->text("allFindings").section(u' ', 1);
        m_user->click("allFindings");
        AWAIT_TEXT(m_user->text("banner"), count + " in 4 queues");
        QVERIFY(!m_user->shows("keyName"));
        auto* subjects = m_user->find<QListView>("subjectList");
        QTest::mouseClick(subjects->viewport(), Qt::LeftButton, {},
                          subjects->visualRect(subjects->model()->index(2, 0)).center());
        AWAIT_TEXT(m_user->text("inspector"), "BullMQ queue");
        QVERIFY(m_user->shows("keyName"));
    }

    void anyKeyOpensItsQueue_data()
    {
        QTest::addColumn<QString>("typed");
        for (const char* typed :
             {"mail", "shop:mail:wait", "shop:mail:meta", "shop:mail:2", "shop:mail:delayed"}) {
            QTest::newRow(typed) << typed;
        }
    }

    void anyKeyOpensItsQueue()
    {
        QFETCH(const QString, typed);
        addWaitingBullMqJobs("shop:mail", 3, ago(1h));
        connectToServer();
        AWAIT(listed().contains("mail"));
        m_user->enter("keyFilter", typed);
        AWAIT_TEXT(m_user->text("inspector"), "BullMQ queue");
        AWAIT_TEXT(m_user->text("banner"), "3 jobs");
    }

    void aRowOpensItsSubjectWithTheTabsThatSuitIt()
    {
        m_server.run("ZADD", "sessions:expiry", ago(-1h), "ann");
        connectToServer();
        m_user->clickRow("indexSubjects", 0);
        AWAIT_TEXT(m_user->text("keyName"), "sessions:expiry");
        AWAIT_EQUAL(tabs(), QStringList{"Timeline", "Retention", "History", "Health", "Trace"});
        QTest::keyClick(&m_user->window(), Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(m_user->shows("indexSubjects"));
    }

    void aQueueInAListOpensItsJobsEveryTime()
    {
        m_server.run("SADD", "queues", "reports");
        m_server.run("LPUSH", "queue:reports", sidekiqJob("reports", 1, ago(3h)));
        connectToServer();
        for (int visit = 0; visit < 2; ++visit) {
            m_user->clickRow("queueSubjects", 0);
            AWAIT_TEXT(m_user->text("inspector"), "Sidekiq queue reports");
            QTest::keyClick(&m_user->window(), Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        }
    }

    void aFamilyOfLimiterKeysIsSampledUnasked()
    {
        for (const char* key : {"ratelimit:ann", "ratelimit:bob", "ratelimit:cy"}) {
            m_server.run("ZADD", key, ago(2s), "first", ago(1s), "second");
            m_server.run("EXPIRE", key, 600);
        }
        connectToServer();
        m_user->clickRow("limiterSubjects", 0);
        AWAIT_TEXT(m_user->text("keyName"), "ratelimit:");
        m_user->clickTab("views", "History");
        AWAIT_TEXT(m_user->text("historyScope"), "This key");
        m_user->choose("historyScope", "All of ratelimit:*");
        AWAIT_TEXT(m_user->text("inspector"), "Members: 6");
    }

    void theCommandLineReadsTheQueuesHistory()
    {
        addWaitingBullMqJobs("bull:mail", 3, ago(1h));
        connectToServer();
        const auto samples = [&] {
            return runCli(m_server.adminLogin(), "history bull:mail:wait --queue --csv").output;
        };
        AWAIT(samples().count(u'\n') > 1);
        const QStringList lines = samples().split(u'\n');
        QCOMPARE(lines[1].split(u',').value(lines[0].split(u',').indexOf("waiting")), "3");
    }

    void anotherDatabaseIsOneClickAway()
    {
        addWaitingBullMqJobs("bull:mail", 1, ago(1h));
        m_server.run("SWAPDB", 0, 3);
        connectToServer();
        AWAIT_TEXT(m_user->text("otherDatabase"), "db 3 has 4 keys");
        m_user->click("otherDatabase");
        AWAIT_TEXT(m_user->text("problem1"), "mail");
        VERIFY_CONTAINS(m_user->text("databaseChoice"), "db 3");
        m_user->choose("databaseChoice", "db 0");
        AWAIT_TEXT(m_user->text("banner"), "No queue or sorted set");
    }

    void aMissingNotificationServiceIsReported()
    {
        connectToServer();
        m_user->click("notifyMe");
        AWAIT_TEXT(m_user->text("warning"), "cannot show notifications");
    }

    /// A process keeps its first session bus, so this test runs in one of its own.
    void aNewProblemIsNotifiedOnce()
    {
        if (!qEnvironmentVariableIsSet("SCORELINE_TEST_OWNS_BUS")) {
            QProcess inner;
            inner.setProcessChannelMode(QProcess::MergedChannels);
            inner.start("dbus-run-session",
                        {"--", "env", "SCORELINE_TEST_OWNS_BUS=1", QCoreApplication::applicationFilePath(),
                         "OverviewViewTest", "aNewProblemIsNotifiedOnce"});
            QVERIFY(inner.waitForFinished(90'000));
            QVERIFY2(inner.exitStatus() == QProcess::NormalExit && inner.exitCode() == 0,
                     inner.readAll().constData());
            return;
        }
        NotificationService desktop;
        QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
        QVERIFY(
            bus.registerObject("/org/freedesktop/Notifications", &desktop, QDBusConnection::ExportAllSlots));
        QVERIFY(bus.registerService("org.freedesktop.Notifications"));
        addWaitingBullMqJobs("bull:old", 1, ago(1h));
        for (const char* queue : {"bull:first", "bull:second"}) {
            addBullMqJob(queue, "1", ago(1h));
        }
        connectToServer();
        AWAIT(m_user->shows("problem1") && m_user->window().isSettled());
        m_user->click("notifyMe");

        m_server.run("LPUSH", "bull:first:wait", 1);
        AWAIT_EQUAL(desktop.received.size(), 1);
        m_server.run("LPUSH", "bull:second:wait", 1);
        AWAIT_EQUAL(desktop.received.size(), 2);
        VERIFY_CONTAINS(desktop.received[0], "first: No worker");
        VERIFY_CONTAINS(desktop.received[1], "second: No worker");
    }
};

SCORELINE_TEST(OverviewViewTest);

} // namespace scoreline

#include "overview_view_test.moc"
