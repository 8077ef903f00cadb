#include "models/keys/catalog/key_catalog.h"
#include "models/training/practice/practice_cluster.h"
#include "tests/ui/support/window_driver.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QLabel>
#include <QPlainTextEdit>

namespace scoreline {

using namespace training;
using namespace shell;

class ConsoleTest : public QObject {
    Q_OBJECT

private:
    void open(const Login& login, const Policy& policy = {.readOnly = false})
    {
        m_driver->open(login, policy, "shop:a");
        QVERIFY(waitUntil([&] { return m_driver->shows("bottomTabs"); }));
        QTest::keyClick(&m_driver->window(), Qt::Key_J, Qt::ControlModifier);
    }
    QPlainTextEdit* input() { return m_driver->find<QPlainTextEdit>("consoleInput"); }
    QString transcript() { return m_driver->find<QPlainTextEdit>("transcript")->toPlainText(); }
    QString label(const char* name) { return m_driver->find<QLabel>(name)->text(); }
    void run(const QString& lines)
    {
        auto* workspace = m_driver->window().findChild<WorkspaceWidget*>();
        workspace->showConsole();
        workspace->console().setInput(lines);
        QTest::keyClick(input(), Qt::Key_Return);
    }

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "shop:a", 1, "one");
        m_server->run("SET", "shh:secret", 1);
        m_driver = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_driver.reset(); }

    void pastedLinesRunWithoutTheirPasswords()
    {
        open(m_server->adminLogin());
        run("$ docker exec -e REDISCLI_AUTH=hunter2 box redis-cli -a hunter2 ZADD shop:new 5 'a b'\n"
            "CONFIG SET masterauth hunter2\nCONFIG GET masterauth\nZRANGE shop:new 0 -1\nAUTH hunter2");
        AWAIT_TEXT(transcript(), "stays logged in");
        VERIFY_CONTAINS(transcript(), "1) \"a b\"");
        VERIFY_CONTAINS(transcript(), "Ignored: docker exec, REDISCLI_AUTH, -a.");
        QVERIFY(!transcript().contains("hunter2"));
        AWAIT_TEXT(m_driver->keyRows().join(u' '), "new");
        for (const char* line :
             {"ZRANGE shop:new 0 -1", "CONFIG GET masterauth", "ZADD shop:new 5 \"a b\""}) {
            QTest::keyClick(input(), Qt::Key_Up);
            QCOMPARE(input()->toPlainText(), line);
        }
    }

    void readOnlyRefusesBeforeSending()
    {
        open(m_server->adminLogin(), {});
        for (const char* line :
             {"FLUSHDB", "EVAL \"return redis.call('DEL', 'shop:a')\" 0", "ZPOPMIN shop:a"}) {
            m_driver->click("consoleClear");
            run(line);
            AWAIT_TEXT(transcript(), "This connection is read-only.");
        }
        const QString counted = m_server->run("INFO", "commandstats").bytes;
        QVERIFY(!counted.contains("flushdb") && !counted.contains("eval") && !counted.contains("zpopmin"));
    }

    void scopeHoldsForKeysScansAndScripts()
    {
        open(m_server->adminLogin(), {.readOnly = false, .scope = {"shop:*"}});
        run("SCAN 0\nMULTI\nKEYS *\nEXEC\nEVAL \"return 7\" 0\nGET other\nPING");
        AWAIT_TEXT(m_driver->text("consoleQuestion"), "KEYS blocks");
        m_driver->click("consoleConfirm");
        AWAIT_TEXT(m_driver->text("consoleQuestion"), "A script can reach");
        m_driver->click("consoleConfirm");
        AWAIT_TEXT(transcript(), "Not run: the 1 command after it.");
        VERIFY_CONTAINS(transcript(), "other is outside");
        QCOMPARE(transcript().count("\"shop:a\""), 2);
        QVERIFY(!transcript().contains("shh:secret"));
    }

    void asksBeforeLargeReadsAndFlushes()
    {
        m_server->run("EVAL", "for i = 1, 12000 do redis.call('ZADD', 'big', i, i) end", 0);
        open(m_server->adminLogin());
        run("ZRANGEBYSCORE big 1 2\nZRANGE big 0 -1\nFLUSHALL");
        AWAIT_TEXT(m_driver->text("consoleQuestion"), "ZRANGE reads up to 12,000 items of big");
        m_driver->click("consoleConfirm");
        AWAIT_TEXT(m_driver->text("consoleQuestion"), "FLUSHALL deletes");
        VERIFY_CONTAINS(transcript(), "first 1,000 of 12,000 lines");
        m_driver->click("consoleDecline");
        AWAIT_TEXT(transcript(), "Not sent.");
        QCOMPARE(m_server->run("DBSIZE").integer, 3);
    }

    void blockingAndListeningStop()
    {
        open(m_server->adminLogin());
        run("BZPOPMIN empty 0");
        VERIFY_CONTAINS(label("consoleActivity"), "BZPOPMIN has waited");
        m_server->run("ZADD", "shop:a", 2, "two");
        AWAIT_TEXT(m_driver->keyRows().join(u' '), "a 2");
        m_driver->click("consoleStop");
        run("subscribe x y");
        AWAIT(m_driver->shows("consoleStop") && label("consoleActivity").startsWith("Listening"));
        m_server->run("EVAL", "for i = 1, 500 do redis.call('PUBLISH', 'y', 'm' .. i) end", 0);
        AWAIT_TEXT(label("consoleActivity"), "500 messages");
        VERIFY_CONTAINS(transcript(), "1) \"message\"\n2) \"y\"\n3) \"m1\"");
        VERIFY_CONTAINS(transcript(), "too fast to show");
        QTest::keyClick(input(), Qt::Key_Escape);
        run("PING");
        AWAIT_TEXT(transcript(), "PONG");
    }

    void brokenTransactionNeverRunsInPart()
    {
        open(m_server->adminLogin());
        run("MULTI\nSET a 1");
        AWAIT_TEXT(transcript(), "QUEUED");
        VERIFY_CONTAINS(label("consolePrompt"), "(TX)>");
        m_server->run("CLIENT", "KILL", "TYPE", "normal");
        AWAIT_TEXT(transcript(), "Nothing that was queued ran.");
        run("SET b 1");
        run("DISCARD\nMULTI\nSET c 1\nMONITOR");
        AWAIT_TEXT(transcript(), "now incomplete");
        run("EXEC");
        AWAIT_TEXT(transcript(), "so none of it ran");
        QCOMPARE(m_server->run("EXISTS", "a", "b", "c").integer, 0);
    }

    void shutdownIsSentOnlyOnceAgreedTo()
    {
        open(m_server->adminLogin());
        run("SHUTDOWN NOSAVE");
        AWAIT_TEXT(m_driver->text("consoleQuestion"), "SHUTDOWN stops");
        m_driver->click("consoleDecline");
        AWAIT_TEXT(transcript(), "Not sent.");
        QCOMPARE(m_server->run("PING").bytes, "PONG");
        run("SHUTDOWN NOSAVE");
        m_driver->click("consoleConfirm");
        AWAIT_TEXT(transcript(), "as it does when it shuts down");
        QVERIFY(errorKindOf(m_server->admin().call(Command("PING"))).has_value());
    }

    void quitAndResetDropTheTransactionAndKeepTheUser()
    {
        open(m_server->addUser("app", "~* +@all"));
        for (const QString ending : {"QUIT", "RESET"}) {
            m_driver->click("consoleClear");
            run("MULTI\nSET a 1\n" + ending + "\nEXEC\nACL WHOAMI");
            AWAIT_TEXT(transcript(), "\"app\"");
            VERIFY_CONTAINS(transcript(), "EXEC without MULTI");
        }
        QCOMPARE(m_server->run("EXISTS", "a").integer, 0);
    }

    void watchGuardsItsTransaction()
    {
        open(m_server->adminLogin());
        run("WATCH a");
        AWAIT_TEXT(transcript(), "OK");
        m_server->run("SET", "a", "theirs");
        run("MULTI\nSET a mine\nEXEC");
        AWAIT_TEXT(transcript(), "(nil)");

        run("WATCH a\nPING");
        AWAIT_TEXT(transcript(), "PONG");
        m_server->run("CLIENT", "KILL", "TYPE", "normal");
        AWAIT_TEXT(label("consolePrompt"), "(TX lost)");
        run("MULTI\nSET a mine\nEXEC");
        AWAIT_TEXT(transcript(), "Not run: the 2 commands after it.");
        QCOMPARE(m_server->run("GET", "a").bytes, "theirs");
    }

    void patternSubscriptionShowsOnlyEventsInScope()
    {
        m_server->run("CONFIG", "SET", "notify-keyspace-events", "KEA");
        open(m_server->adminLogin(), {.scope = {"shop:*"}});
        run("PSUBSCRIBE __key*");
        AWAIT(m_driver->shows("consoleStop") && label("consoleActivity").startsWith("Listening"));
        m_server->run("SET", "shh:secret", 2);
        m_server->run("SET", "shop:b", 2);
        AWAIT_TEXT(transcript(), "1) \"pmessage\"\n2) \"__key*\"\n3) \"__keyevent@0__:set\"\n4) \"shop:b\"");
        m_driver->click("consoleStop");
        AWAIT_TEXT(transcript(), "Stopped after 2 messages.");
        QVERIFY(!transcript().contains("shh:secret"));
    }

    void viewReadsAgainAfterAWrite()
    {
        open(m_server->adminLogin());
        AWAIT_EQUAL(m_driver->column("members", 1), QStringList{"one"});
        // A paused view does not poll, so only the console can make it read.
        m_driver->choose("picture", "Pause");
        AWAIT(m_driver->window().isSettled());
        run("ZADD shop:a 2 two");
        AWAIT_EQUAL(m_driver->column("members", 1), QStringList{"one", "two"});
        run("MULTI\nZREM shop:a one\nEXEC");
        AWAIT_EQUAL(m_driver->column("members", 1), QStringList{"two"});
    }

    void keyListCountsAgainWithARescan()
    {
        TestSession session(m_server->adminLogin());
        KeyCatalog catalog(*session);
        catalog.add("shop:a");
        catalog.setVisibleKeys({"shop:a"});
        AWAIT(catalog.entries()["shop:a"].members == 1 && !catalog.isCounting());
        m_server->run("ZADD", "shop:a", 2, "two");
        catalog.rescan(Origin::Routine);
        AWAIT(!catalog.isCounting());
        QCOMPARE(catalog.entries()["shop:a"].members, 2);
    }

    void completesAndHintsForTheUsualUser()
    {
        open(m_server->addUser("app", QString("~shop:* ") + typicalAppRules), {.scope = {"shop:*"}});
        m_driver->type("consoleInput", "zcou");
        QTest::keyClick(input(), Qt::Key_Tab);
        QTest::keyClicks(input(), "sh");
        QTest::keyClick(input(), Qt::Key_Tab);
        AWAIT_EQUAL(input()->toPlainText(), "zcount shop:a ");
        AWAIT_EQUAL(input()->accessibleDescription(), "min max");
        m_driver->type("consoleInput", "ZPOP");
        QTest::keyClick(input(), Qt::Key_Tab);
        QCOMPARE(label("consoleChoices"), "2 matches:  ZPOPMAX  ZPOPMIN");
        QTest::keyClick(input(), Qt::Key_Tab);
        QCOMPARE(input()->toPlainText(), "ZPOPMAX");
        run("HELP zadd");
        AWAIT_TEXT(transcript(), "ZADD key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]");
    }

    void transactionFindsItsNodeInACluster()
    {
        const QTemporaryDir folder;
        PracticeCluster cluster({}, folder.path());
        must(cluster.start());
        open(cluster.adminLogin());
        run("MULTI\nSET a 1\nEXEC\nMULTI\nSET b 1\nEXEC\nKEYS *");
        m_driver->click("consoleConfirm");
        AWAIT(transcript().contains("\"a\"") && transcript().contains("\"b\""));
        QCOMPARE(transcript().count("1) OK"), 2);
        m_driver.reset();
    }
};

SCORELINE_TEST(ConsoleTest);

} // namespace scoreline

#include "console_test.moc"
