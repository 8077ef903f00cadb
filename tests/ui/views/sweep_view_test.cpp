#include "tests/models/indexes/retention_kit.h"
#include "tests/ui/support/window_driver.h"
#include "ui/kit/charts/history_chart.h"
#include "ui/views/sweep/sweep_view.h"

#include <QComboBox>
#include <QSignalSpy>

namespace scoreline {

using namespace views;

using retention::deadline;
using retention::fillExpired;

class SweepViewTest : public QObject {
    Q_OBJECT

private:
    void open(const Login& login, bool readOnly = false)
    {
        m_user->open(login, {.readOnly = readOnly}, "shop:expiry", "sweep");
        m_user->type("member", "c:*");
        m_user->enter("record", "shop:c:*");
        AWAIT_TEXT(m_user->text("banner"), "expired");
    }

    qint64 listed() { return m_server.run("ZCARD", "shop:expiry").integer; }

    TestServer m_server;
    std::optional<WindowDriver> m_user;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_user.emplace();
    }

    void cleanup() { m_user.reset(); }

    void archivesMarksTheChartsAndRestores()
    {
        fillExpired(m_server, 3);
        open(m_server.addUser("app", QString("~shop:* ") + typicalAppRules));
        AWAIT_EQUAL(m_user->column("preview", 3).value(0), "archive, then delete");
        VERIFY_CONTAINS(m_user->text("inspector"), "Restore to get it back.");
        m_user->click("sweep");
        const QString path = m_user->text("archiveFile");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "3 of 3 removed from the index, 3 records archived and deleted.");
        QCOMPARE(m_user->window().focusWidget(), m_user->find("previewAgain"));
        QVERIFY(path.startsWith(m_user->home()) && contentOf(path).contains("value 3"));
        AWAIT_TEXT(m_user->text("banner"), "The last sweep from here was under a minute ago.");
        AWAIT_EQUAL(m_user->find<HistoryChart>("membersChart")->marks().size(), 1);

        m_user->click("noticeAction");
        AWAIT_TEXT(m_user->text("archiveContent"), "3 members of shop:expiry, with 3 records.");
        QCOMPARE(m_user->column("restorePreview", 2).value(0), "restore and add to index");
        QCOMPARE(listed(), 0);
        m_user->click("confirmRestore");
        AWAIT_TEXT(m_user->text("notice"), "3 of 3 restored: 3 records and 3 members.");
        AWAIT_TEXT(m_user->text("banner"), "3 members have expired");
        QCOMPARE(m_server.run("GET", "shop:c:2").bytes, "value 2");
        m_user->clickTab("views", "History");
        AWAIT_TEXT(m_user->text("inspector"), "sweep: 3 of 3 removed from the index");
    }

    void badFileOrIntervalIsRefusedInTheDialog()
    {
        fillExpired(m_server, 3);
        const QString notes = writeFile(m_user->home() + "/notes", "my notes\n");
        open(m_server.adminLogin());
        m_user->click("sweep");
        m_user->type("archiveFile", notes);
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "is not a Scoreline archive");
        m_user->type("repeatEvery", "5ms");
        m_user->click("confirmSweep");
        VERIFY_CONTAINS(m_user->text("notice"), "cannot repeat every 5 ms");
        m_user->click("cancel");

        m_user->click("restore");
        m_user->enter("archiveFile", notes);
        AWAIT_TEXT(m_user->text("notice"), "is not a Scoreline archive");
        QVERIFY(!m_user->find("confirmRestore")->isEnabled());
        QCOMPARE(listed(), 3);
    }

    void saysWhatTheUserMayNotDo()
    {
        fillExpired(m_server, 3);
        open(m_server.addUser("app", "~* +@all -unlink"), true);
        AWAIT_TEXT(m_user->text("inspector"), "Permissions are checked once writes are allowed.");
        m_user->click("restore");
        VERIFY_CONTAINS(m_user->text("notice"), "read-only");
        m_user->click("noticeAction");
        const bool canTell = !m_server.admin().server().version.startsWith("6.");
        AWAIT_TEXT(m_user->text("inspector"), canTell ? "app lacks +unlink" : "cannot tell");

        QSignalSpy wanted(m_user->window().findChild<SweepView*>(), &View::startWanted);
        m_user->click("reconcile");
        QCOMPARE(wanted.value(0).value(0), "reconcile");
    }

    void allowingWritesLeadsOnToTheConfirmationInASmallWindow()
    {
        fillExpired(m_server, 3);
        m_user->window().resize(m_user->window().minimumSize());
        open(m_server.adminLogin(), true);
        m_user->click("sweep");
        const QWidget* link = m_user->find("noticeAction");
        AWAIT_EQUAL(link->visibleRegion().boundingRect(), link->rect());
        m_user->click("noticeAction");
        AWAIT(m_user->shows("confirmSweep"));
        QCOMPARE(listed(), 3);
        m_user->click("confirmSweep");
        AWAIT_EQUAL(listed(), 0);
    }

    void aTimeIndexWaitsForACutoffAndStartsWithAWayBack()
    {
        fillExpired(m_server, 3);
        m_server.run("RENAME", "shop:expiry", "shop:by-time");
        m_user->open(m_server.adminLogin(), {.readOnly = false}, "shop:by-time", "sweep");
        AWAIT_TEXT(m_user->text("banner"), "This is a time index, so its members do not expire.");
        QVERIFY(!m_user->find("sweep")->isEnabled());
        m_user->type("member", "c:*");
        m_user->type("record", "shop:c:*");
        m_user->enter("cutoff", QString::number(deadline - 1, 'f', 0));
        AWAIT_TEXT(m_user->text("banner"), "2 members would be swept");
        QCOMPARE(m_user->column("preview", 3).value(0), "archive, then delete");
    }

    void throttleChangesWhileItRuns()
    {
        fillExpired(m_server, 20'000);
        open(m_server.adminLogin());
        m_user->click("sweep");
        QTest::keyClick(m_user->find("throttle"), Qt::Key_End);
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("progressFigures"), "left");
        QCOMPARE(m_user->find<QComboBox>("throttle")->currentText(), "At most 100/s");
        QVERIFY(listed() > 18'000);
        QTest::keyClick(m_user->find("throttle"), Qt::Key_Home);
        AWAIT_TEXT(m_user->text("notice"), "20,000 of 20,000 removed from the index");
    }

    void aStoppedSweepIsFinishedInTheSameArchive()
    {
        fillExpired(m_server, 2000);
        open(m_server.adminLogin());
        m_user->click("sweep");
        QTest::keyClick(m_user->find("throttle"), Qt::Key_End);
        m_user->click("confirmSweep");
        AWAIT(listed() < 2000);
        m_user->click("stop");
        AWAIT_TEXT(m_user->text("notice"), "Stopped the sweep");
        AWAIT(m_user->window().isSettled());
        m_user->click("sweep");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "Swept shop:expiry");
        m_user->click("noticeAction");
        m_user->click("confirmRestore");
        AWAIT_TEXT(m_user->text("notice"), "2,000 of 2,000 restored");
    }

    void choicesOutliveAVisitToAnotherKeyAndAFutureCutoffNeedsATick()
    {
        fillExpired(m_server, 3);
        m_server.run("ZADD", "shop:other", deadline, "untouched");
        open(m_server.adminLogin());
        QTest::keyClick(m_user->find("action"), Qt::Key_End);
        m_user->enter("cutoff", "now+30d");
        m_user->clickKey("other");
        m_user->clickTab("views", "Retention");
        AWAIT_TEXT(m_user->text("banner"), "These scores are not known to be expiry times.");
        m_user->clickKey("expiry");
        AWAIT_TEXT(m_user->text("banner"), "3 members would be swept");
        QCOMPARE(m_user->column("preview", 3).value(0), "remove from index, keep record");
        m_user->click("sweep");
        AWAIT(m_user->shows("sure"));
    }

    void cadenceGoesOnOutOfSightUntilStopped()
    {
        fillExpired(m_server, 3);
        m_server.run("ZADD", "shop:other", deadline, "untouched");
        open(m_server.adminLogin());
        m_user->click("sweep");
        m_user->type("repeatEvery", "1s");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("cadence"), "The sweep of shop:expiry repeats every 1 s");
        m_user->clickKey("other");
        m_user->clickTab("views", "History");
        fillExpired(m_server, 2);
        AWAIT_EQUAL(listed(), 0);
        AWAIT_TEXT(m_user->text("work"), "repeats every 1 s");
        m_user->click("noticeAction");
        AWAIT_TEXT(m_user->text("work"),
                   "The sweep of shop:expiry no longer repeats. 5 of 5 removed from the index");
        QCOMPARE(m_server.members("shop:other"), Names{"untouched"});
    }

    void cadenceHaltsOnANewDoubt()
    {
        fillExpired(m_server, 3);
        open(m_server.adminLogin());
        m_user->click("sweep");
        m_user->type("repeatEvery", "1s");
        m_user->click("confirmSweep");
        AWAIT(m_user->shows("cadence"));
        m_server.run("ZADD", "shop:expiry", deadline, "c:1", deadline * 1000, "c:millis");
        AWAIT_TEXT(m_user->text("notice"), "no longer repeats.");
        VERIFY_CONTAINS(m_user->text("notice"), "unit");
        QVERIFY(!m_user->shows("cadence"));
        QCOMPARE(listed(), 2);
    }
};

SCORELINE_TEST(SweepViewTest);

} // namespace scoreline

#include "sweep_view_test.moc"
