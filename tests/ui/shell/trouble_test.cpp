#include "tests/support/fake_server.h"
#include "tests/ui/support/window_driver.h"

#include <QLabel>
#include <QTextDocumentFragment>

namespace scoreline {

/// Each kind of trouble gets a message in place, with its cause and its remedy, and changes nothing.
class TroubleTest : public QObject {
    Q_OBJECT

    static inline const Policy writable{.readOnly = false};

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "times", 1'797'757'200'000, "a", 1'797'757'260'000, "b");
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void wrongPassword()
    {
        Login login = m_server->addUser("app", "~* +@all", "right");
        login.password = "not-the-password";
        m_user->open(login, {}, "times");
        AWAIT_TEXT(m_user->text("statePanel"),
                   "refused the password for app. Check the user name and the password");
        QVERIFY(!m_user->text("statePanel").contains("not-the-password"));
        m_user->click("firstWayOn");
        m_user->enter("password", "right");
        AWAIT_TEXT(m_user->text("overviewContents"), " in db 0.");
    }

    void deniedCommand()
    {
        m_user->open(m_server->addUser("app", "~* +@all -zcount"), {}, "times");
        AWAIT_TEXT(m_user->text("banner"), "app is not allowed to run ZCOUNT. Ask for the ACL rule +zcount.");
    }

    void deniedKeyIsUnknownNotMissing()
    {
        m_user->open(m_server->addUser("app", "~shop:* +@all"), {}, "times");
        AWAIT_TEXT(m_user->text("statePanel"),
                   "Access denied app is not allowed to access the key times. Ask for the ACL rule ~times.");
        AWAIT_EQUAL(m_user->keyRows(), QStringList{"times no access"});
    }

    void deniedScanStillOpensKeysByName()
    {
        m_user->open(m_server->addUser("app", "~* +@all -scan"), {}, "times");
        AWAIT_TEXT(m_user->text("keyNote"), "+scan");
        AWAIT_EQUAL(m_user->keyRows(), QStringList{"times 2"});
    }

    void deniedScriptChangesNothing()
    {
        m_user->open(m_server->addUser("app", "~* +@all"), writable, "mail", "jobs");
        m_user->click("enqueue");
        m_user->type("payload", "keep me");
        m_server->run("ACL", "SETUSER", "app", "-zadd");
        m_user->click("submitJob");
        AWAIT_TEXT(m_user->text("notice"), "app is not allowed to run ZADD. Ask for the ACL rule +zadd.");
        QCOMPARE(m_user->find("payload")->property("plainText"), "keep me");
        QCOMPARE(m_server->run("DBSIZE").integer, 1);
    }

    void keyOfAnotherType()
    {
        m_server->run("HSET", "profile", "name", "Ann");
        m_user->open(m_server->adminLogin(), {}, "profile");
        AWAIT_TEXT(m_user->text("statePanel"),
                   "profile holds a hash, not a sorted set. Choose a sorted set.");
    }

    void keyThatVanishesAndReturns()
    {
        m_user->open(m_server->adminLogin(), {}, "times");
        AWAIT_TEXT(m_user->text("banner"), "2 members");
        m_server->run("DEL", "times");
        AWAIT_TEXT(m_user->text("banner"), "This key disappeared at");
        AWAIT(m_user->column("members", 1).isEmpty());
        m_server->run("ZADD", "times", 1'797'757'200'000, "c");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"c"});
    }

    void serverThatGoesDownKeepsThePictureAndComesBack()
    {
        m_server->run("SAVE");
        m_user->open(m_server->adminLogin(), {}, "times");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"a", "b"});
        m_server->process().stop();
        AWAIT_TEXT(m_user->text("caveat"), "Disconnected: the data shown is");
        AWAIT_TEXT(m_user->text("caveat"), "Start the server");
        QCOMPARE(m_user->column("members", 1), (QStringList{"a", "b"}));
        must(m_server->process().start());
        AWAIT(!m_user->shows("caveat"));
    }

    void silentServerLeavesTheWindowLive()
    {
        const FakeServer silent;
        Login login = silent.login();
        login.timeout = std::chrono::seconds(2);
        m_user->open(login, {}, "times");
        AWAIT_TEXT(m_user->text("statePanel"), "Connecting to");
        m_user->type("keyFilter", "typed meanwhile");
        QCOMPARE(m_user->text("keyFilter"), "typed meanwhile");
        AWAIT_TEXT(m_user->text("statePanel"), "did not answer within 2 s");
    }

    void lostReplyIsLookedInto()
    {
        LossyProxy proxy(m_server->adminLogin());
        m_user->open(proxy.login(), writable, "mail", "jobs");
        m_user->click("enqueue");
        // Only the call that carries the script's source runs it on a new server.
        proxy.loseReplyTo("Schedules jobs");
        m_user->click("submitJob");
        AWAIT_TEXT(m_user->text("notice"), "Enqueued job:");
        QCOMPARE(m_server->run("ZCARD", "mail").integer, 1);
    }

    void malformedTimes()
    {
        m_user->open(m_server->adminLogin(), writable, "times", "sweep");
        m_user->enter("cutoff", "2026-02-30");
        AWAIT_TEXT(m_user->text("banner"), "\"2026-02-30\" is not a time. Write 2026-12-20T09:00:00Z");
        QVERIFY(!m_user->find("sweep")->isEnabled());

        m_user->setNowManually("soon");
        VERIFY_CONTAINS(m_user->text("notice"), "\"soon\" is not a time.");
        m_user->click("cancel");

        m_user->clickTab("views", "Jobs");
        m_user->click("enqueue");
        m_user->type("delay", "-5s");
        m_user->click("submitJob");
        VERIFY_CONTAINS(m_user->text("notice"), "is negative");
        QCOMPARE(m_server->run("DBSIZE").integer, 1);
    }

    void anotherProgramsKeyIsNotWrittenToUnasked()
    {
        m_user->open(m_server->adminLogin(), writable, "times", "window");
        m_user->type("limit", "5");
        m_user->enter("window", "1s");
        m_user->click("send");
        AWAIT_TEXT(m_user->text("notice"), "Use times as \"Rate window\"?");
        QCOMPARE(m_server->members("times"), (Names{"a", "b"}));
        QCOMPARE(m_server->run("PTTL", "times").integer, -1);
    }

    void doubtfulSweepNeedsATick()
    {
        m_user->open(m_server->adminLogin(), writable, "times", "sweep");
        m_user->type("cutoff", "2027-01-01T00:00Z");
        m_user->enter("record", "nowhere:*");
        AWAIT_TEXT(m_user->text("banner"), "the mapping may be wrong");
        m_user->click("sweep");
        QVERIFY(!m_user->find("confirmSweep")->isEnabled());
        m_user->click("sure");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "2 of 2 removed from the index, 0 records deleted.");
    }

    void stalePreviewSweepsNothing()
    {
        m_user->open(m_server->adminLogin(), writable, "times", "sweep");
        QTest::keyClick(m_user->find("action"), Qt::Key_End);
        m_user->enter("cutoff", "2026-12-20T09:00:30Z");
        AWAIT_TEXT(m_user->text("banner"), "1 member would be swept");
        m_server->run("ZADD", "times", 1'797'757'100'000, "older");
        m_user->click("sweep");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "The index has changed since the preview");
        AWAIT_TEXT(m_user->text("banner"), "2 members would be swept");
        QCOMPARE(m_server->run("ZCARD", "times").integer, 3);
    }

    void sweepThatIsOutOfSightCanBeStopped()
    {
        for (int first = 0; first < 200'000; first += 20'000) {
            m_server->run("EVAL",
                          "for n = ARGV[1], ARGV[1] + 19999 do redis.call('ZADD', KEYS[1], 1e12 + n, n) end",
                          1, "many", first);
        }
        m_user->open(m_server->adminLogin(), writable, "many", "sweep");
        m_user->enter("cutoff", "now-1d");
        AWAIT_TEXT(m_user->text("bannerAction"), "Only remove from index");
        m_user->click("bannerAction");
        m_user->click("sweep");
        m_user->click("confirmSweep");
        m_user->clickTab("views", "History");
        AWAIT_TEXT(m_user->text("work"), "The sweep of many is at");
        m_user->choose("server", "Practice server");
        QVERIFY(m_user->shows("leave"));
        m_user->click("cancel");
        QVERIFY(!m_user->connections().source().isSandbox);

        m_user->choose("server", "Connections");
        m_user->click("connect");
        m_user->find("leave");
        m_user->click("cancel");
        QVERIFY(m_user->connections().profile().id.isEmpty());
        m_user->click("noticeAction");
        AWAIT_TEXT(m_user->text("work"), "Stopped the sweep of many.");
        QVERIFY(m_server->run("ZCARD", "many").integer > 0);
    }

    void markupStaysText()
    {
        const QByteArray key = "<img src=x><b>bold";
        m_server->run("ZADD", key, 1'797'757'200'000, "<h1>big</h1>");
        m_user->open(m_server->adminLogin(), {}, key, "window");
        m_user->type("limit", "5");
        m_user->enter("window", "1s");
        AWAIT_TEXT(m_user->text("banner"), "0 of 5 used");
        const QString markup = m_user->find("banner")->findChild<QLabel*>()->text();
        VERIFY_CONTAINS(QTextDocumentFragment::fromHtml(markup).toPlainText(), key);

        m_user->clickTab("views", "Timeline");
        m_user->clickRow("members", 0);
        AWAIT_TEXT(m_user->text("inspector"), "<h1>big</h1>");
        for (const QLabel* label : m_user->find("inspector")->findChildren<QLabel*>()) {
            QCOMPARE(label->textFormat(), Qt::PlainText);
        }
    }
};

SCORELINE_TEST(TroubleTest);

} // namespace scoreline

#include "trouble_test.moc"
