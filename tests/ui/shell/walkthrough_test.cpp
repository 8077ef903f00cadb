#include "tests/ui/support/window_driver.h"
#include "ui/kit/charts/history_chart.h"

#include <QClipboard>
#include <QDirIterator>
#include <QLineEdit>
#include <QProgressBar>
#include <QTcpSocket>
#include <QTreeWidget>

namespace scoreline {

/// One user's first visit, in one window, as an ACL user of a real server. Each step builds on the last.
class WalkthroughTest : public QObject {
    Q_OBJECT

    static constexpr const char* password = "a/b:c@d#e%f g";
    static constexpr int expiredCount = 3000;

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;
    qint64 m_start = 0;

    QString focusedLane()
    {
        const TimelineScene& scene = m_user->canvas().scene();
        return scene.focus ? scene.lanes[scene.focus->lane]->title() : QString();
    }

private slots:
    void initTestCase()
    {
        m_server = std::make_unique<TestServer>();
        m_server->addUser("shop-app", QString("~shop:* +time ") + typicalAppRules, password);
        m_start = m_server->run("TIME").at(0).bytes.toLongLong();
        QList<Command> commands{Command("ZADD", "other:secret", 1, "x"),
                                Command("SET", "shop:name", "AtlasMart"),
                                Command("ZADD", "shop:scores", 10, "ann", 9, "bob", 100, "cy")};
        for (qint64 order = 0; order < 2000; ++order) {
            commands.append(Command("ZADD", "shop:orders", 1'797'757'200'000 + order * 1000,
                                    "order:" + QByteArray::number(order)));
        }
        for (int customer = 0; customer < expiredCount + 5; ++customer) {
            const QByteArray member = "customer:" + QByteArray::number(customer);
            const qint64 expiry = customer < expiredCount ? m_start - 10'000 + customer : m_start + 86'400;
            commands << Command("ZADD", "shop:expiry", expiry, member)
                     << Command("SET", QByteArray("shop:" + member), "trial");
        }
        must(m_server->admin().callAll(commands));
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanupTestCase() { m_user.reset(); }

    void connectsAsAnAclUser()
    {
        m_user->choose("server", "Connections");
        const QString port = QString::number(m_server->process().port());
        QApplication::clipboard()->setText("redis://shop-app:wrong@127.0.0.1:" + port);
        QTest::keyClick(m_user->find("url"), Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(m_user->find<QLineEdit>("url")->text(), "");
        QCOMPARE(m_user->text("port"), port);
        QCOMPARE(m_user->text("user"), "shop-app");
        m_user->click("test");
        AWAIT_TEXT(m_user->text("notice"), "refused the password for shop-app");

        m_user->type("password", password);
        m_user->type("name", "Shop");
        m_user->type("scope", "shop:*");
        m_user->click("test");
        AWAIT_TEXT(m_user->text("notice"), "as shop-app.");
        m_user->click("connect");

        AWAIT_TEXT(m_user->text("clock"), "Server time");
        VERIFY_CONTAINS(m_user->text("server"), "Shop " + m_server->admin().server().text());
        QCOMPARE(m_user->text("login"), "shop-app");
        QCOMPARE(m_user->text("mode"), "Read-only in shop:*");
        // There is no secret service here, so the password has nowhere to go but memory.
        VERIFY_CONTAINS(m_user->text("warning"), "stays in memory");
        m_user->click("closeNotice");
    }

    void listsTheSortedSetsInScope()
    {
        AWAIT_EQUAL(m_user->keyRows(),
                    QStringList{"shop 3 keys", "expiry 3,005", "orders 2,000", "scores 3"});
        m_user->type("keyFilter", "ORD");
        AWAIT_EQUAL(m_user->keyRows(), QStringList{"shop:orders 2,000"});
        m_user->enter("keyFilter", "shop:scores");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"bob", "ann", "cy"});
        QCOMPARE(m_user->text("keyMeaning"), "Sorted set · scores look like plain numbers");
    }

    void showsATimeline()
    {
        m_user->clickKey("orders");
        AWAIT_TEXT(m_user->text("banner"),
                   "2,000 members from 2026-12-20 09:00:00 UTC to 2026-12-20 09:33:19 UTC.");
        m_user->enter("goTo", "#1500");
        AWAIT_EQUAL(m_user->column("members", 1).value(0), "order:1500");
        AWAIT_TEXT(m_user->text("inspector"), "Time: 2026-12-20 09:25:00.000 UTC");

        m_user->choose("keyMeaning", "microseconds");
        AWAIT_TEXT(m_user->text("banner"), "from 1970-01-21 19:22:37 UTC");
        m_user->choose("keyMeaning", "detect automatically");
        AWAIT_TEXT(m_user->text("keyMeaning"), "scores look like milliseconds");
    }

    void limitsRequests()
    {
        m_user->enter("keyFilter", "shop:ratelimit:ann");
        m_user->clickTab("views", "Rate window");
        AWAIT_TEXT(m_user->text("banner"), "What is this key's limit?");
        m_user->type("limit", "2");
        m_user->enter("window", "10m");
        AWAIT_TEXT(m_user->text("banner"), "ann has 0 of 2 used, 2 remaining.");

        m_user->click("send");
        AWAIT_TEXT(m_user->text("notice"), "read-only");
        QCOMPARE(m_server->run("EXISTS", "shop:ratelimit:ann").integer, 0);
        m_user->choose("mode", "Allow writes");
        QCOMPARE(m_user->text("mode"), "Writes allowed in shop:*");

        m_user->click("send");
        AWAIT_TEXT(m_user->text("banner"), "ann has 1 of 2 used, 1 remaining.");
        m_user->click("send");
        AWAIT_TEXT(m_user->text("banner"),
                   "ann is throttled: 2 of 2 used. The next request will be admitted in ");
        m_user->click("send");
        AWAIT_TEXT(m_user->text("inspector"), "3 Decide: 2 is not below 2");
        QCOMPARE(m_server->run("ZCARD", "shop:ratelimit:ann").integer, 2);
        m_user->clickTab("windowPanes", "Requests");
        AWAIT_EQUAL(m_user->column("requests", 0).size(), 2);
    }

    void movesAJobBetweenLanes()
    {
        m_user->enter("keyFilter", "shop:mail");
        m_user->clickTab("views", "Jobs");
        AWAIT_TEXT(m_user->text("banner"), "No job is waiting.");
        m_user->click("enqueue");
        m_user->type("jobId", "email:1");
        m_user->type("delay", "300ms");
        m_user->type("payload", R"({"order":9001})");
        m_user->click("submitJob");
        AWAIT_EQUAL(focusedLane(), "Scheduled");
        VERIFY_CONTAINS(m_user->text("inspector"), "\"order\": 9001");
        AWAIT_TEXT(m_user->text("banner"), "1 job is overdue");

        m_user->type("lease", "200ms");
        m_user->click("claim");
        AWAIT_EQUAL(focusedLane(), "Claimed");
        AWAIT_TEXT(m_user->text("banner"), "holds an expired lease.");
        m_user->click("recover");
        AWAIT_EQUAL(focusedLane(), "Scheduled");
        m_user->click("complete");
        AWAIT_TEXT(m_user->text("notice"), "Your claim on email:1 is no longer valid");

        m_user->type("lease", "30s");
        m_user->click("claim");
        AWAIT_EQUAL(m_user->column("jobs", 6), QStringList{"2 of 5"});
        m_user->click("completeChosen");
        AWAIT_EQUAL(focusedLane(), "Done");
        QCOMPARE(m_server->members("shop:mail:done:{shop:mail}"), Names{"email:1"});
        AWAIT(m_user->keyRows().contains("mail 0"));
    }

    void sweepsInBatchesThatCanBeStopped()
    {
        m_user->clickKey("expiry");
        AWAIT_TEXT(m_user->text("banner"), "No record key pattern is set for this index.");
        m_user->type("member", "customer:*");
        m_user->enter("record", "shop:customer:*");
        AWAIT_TEXT(m_user->text("banner"), "3,000 members have expired");
        QCOMPARE(m_user->column("preview", 0).first(), "customer:0");
        QCOMPARE(m_user->column("preview", 3).first(), "archive, then delete");
        QTest::keyClick(m_user->find("action"), Qt::Key_Down);
        AWAIT_EQUAL(m_user->column("preview", 3).value(0), "delete record and member");
        QCOMPARE(m_server->run("ZCARD", "shop:expiry").integer, 3005);

        m_user->click("sweep");
        m_user->click("confirmSweep");
        QVERIFY(m_user->shows("progress"));
        // Stop is clicked as the first batch ends.
        connect(
            m_user->find<QProgressBar>("progress"), &QProgressBar::valueChanged, this,
            [this] { m_user->click("stop"); }, Qt::SingleShotConnection);
        AWAIT_TEXT(
            m_user->text("notice"),
            "Stopped the sweep of shop:expiry. 500 of 3,000 removed from the index, 500 records deleted.");
        QCOMPARE(m_server->run("EXISTS", "shop:customer:499", "shop:customer:500").integer, 1);

        AWAIT_TEXT(m_user->text("banner"), "2,500 members have expired");
        m_user->click("sweep");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"),
                   "Swept shop:expiry. 2,500 of 2,500 removed from the index, 2,500 records deleted.");
        QCOMPARE(m_server->run("ZCARD", "shop:expiry").integer, 5);
        QCOMPARE(m_server->run("EXISTS", "shop:customer:2999", "shop:customer:3000").integer, 1);
    }

    void chartsMembersAndMemory()
    {
        m_user->clickTab("views", "History");
        AWAIT_EQUAL(m_user->text("membersChart"), "Members: 5");
        const auto lineOf = [this](const QString& name) {
            return m_user->find<HistoryChart>(name)->chartData().lines.first().stretches;
        };
        QCOMPARE(lineOf("membersChart").first().first().value, 3005);
        QCOMPARE(lineOf("membersChart").last().last().value, 5);
        QCOMPARE(lineOf("memoryChart").last().last().value,
                 m_server->run("MEMORY", "USAGE", "shop:expiry", "SAMPLES", 0).integer);
    }

    void logsWhatMonitorSees()
    {
        QTcpSocket monitor;
        monitor.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_server->process().port()));
        monitor.write("AUTH admin " + m_server->adminLogin().password + "\r\nMONITOR\r\n");
        QByteArray seen;
        AWAIT((seen += monitor.readAll()).startsWith("+OK\r\n+OK\r\n"));
        m_user->clickTab("bottomTabs", "Commands");
        m_user->click("showRefreshes");
        m_user->clickKey("scores");
        m_user->clickTab("views", "Timeline");
        m_user->enter("goTo", "cy");
        const QString first = "ZCARD shop:scores";
        const QString last = "ZSCORE shop:scores cy";

        auto* list = m_user->find("commands")->findChild<QTreeWidget*>();
        const auto between = [&](const QStringList& lines) {
            const qsizetype start =
                lines.indexOf("ZRANGE shop:scores (-inf (+inf BYSCORE LIMIT 0 5 WITHSCORES");
            const qsizetype end = lines.indexOf(last, start);
            return start < 0 || end < 0 ? QStringList() : lines.mid(start - 1, end - start + 2);
        };
        const auto logged = [&] {
            list->selectAll();
            list->actions().first()->trigger();
            const QStringList lines = QApplication::clipboard()->text().split(u'\n');
            // The key was open once before, so only what follows the sweep counts.
            return between(
                lines.mid(lines.lastIndexOf(QRegularExpression("^EVAL .*batch of a sweep.*")) + 1));
        };
        const auto monitored = [&] {
            QStringList lines;
            static const QRegularExpression sent(R"(\[0 127[^\]]*\] ([^\r]*))");
            for (const QRegularExpressionMatch& line :
                 sent.globalMatch(QString::fromUtf8(seen += monitor.readAll()))) {
                lines.append(line.captured(1).remove(u'"'));
            }
            return between(lines);
        };
        AWAIT(!logged().isEmpty() && !monitored().isEmpty());
        // The overview may have checked the key before MONITOR began.
        QCOMPARE(logged().mid(logged().size() - monitored().size()), monitored());
        QCOMPARE(logged().first(), first);
        QVERIFY(logged().size() > 20);
        QVERIFY(QRegularExpression(R"(^\d+\.\d ms$)").match(list->topLevelItem(0)->text(1)).hasMatch());
    }

    void leavesThePasswordInNoFile()
    {
        QByteArray everything;
        for (QDirIterator files(m_user->home(), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            everything += contentOf(files.next());
        }
        QVERIFY(everything.contains("shop-app"));
        QVERIFY(!everything.contains(password));
    }
};

SCORELINE_TEST(WalkthroughTest);

} // namespace scoreline

#include "walkthrough_test.moc"
