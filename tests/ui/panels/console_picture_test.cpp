#include "models/training/labs/lab_file.h"
#include "tests/support/test_registry.h"
#include "tests/ui/support/student.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QPlainTextEdit>
#include <QTreeWidget>

namespace scoreline {

/// The picture follows the console.
class ConsolePictureTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<Student> m_user;

    WorkspaceWidget& workspace() { return *m_user->window().findChild<WorkspaceWidget*>(); }
    QString typedRange()
    {
        return m_user->canvas().scene().typedRange ? m_user->canvas().scene().typedRange->text() : QString();
    }

    void open(const QByteArray& key, const QString& view, const Policy& policy = {.readOnly = false})
    {
        m_user->open(m_server->adminLogin(), policy, key, view);
        AWAIT(m_user->shows("banner") && m_user->window().isSettled());
        QTest::keyClick(&m_user->window(), Qt::Key_J, Qt::ControlModifier);
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<Student>();
        for (int order = 1; order <= 3; ++order) {
            m_server->run("SET", "order:" + QByteArray::number(order), "paid");
            m_server->run("ZADD", "orders", 100 * order, "order:" + QByteArray::number(order));
        }
    }

    void cleanup() { m_user.reset(); }

    void typedRangeIsDrawnAndWritesNothing()
    {
        open("orders", "timeline", {});
        m_user->type("consoleInput", "ZREMRANGEBYSCORE orders -inf 200");
        AWAIT_EQUAL(typedRange(), "your command would remove order:1, order:2");
        QTest::keyClick(m_user->find("consoleInput"), Qt::Key_Backspace);
        AWAIT_EQUAL(typedRange(), "your command would remove nothing");
        m_user->type("consoleInput", "ZCOUNT other 0 500");
        AWAIT_EQUAL(typedRange(), "");
        QCOMPARE(m_server->members("orders").size(), 3);
    }

    void reconcileAndSweepReadAgainAfterAWrite()
    {
        open("orders", "sweep");
        QTest::keyClick(m_user->find("action"), Qt::Key_End);
        m_user->enter("cutoff", "250");
        AWAIT_EQUAL(m_user->text("sweep"), "Sweep 2…");
        m_user->send("ZADD orders 150 order:3");
        AWAIT_EQUAL(m_user->text("sweep"), "Sweep 3…");

        workspace().showView("reconcile");
        AWAIT(m_user->window().isSettled());
        QVERIFY(!m_user->text("banner").contains("no record"));
        m_user->send("DEL order:1");
        AWAIT_TEXT(m_user->text("banner"), "1 member has no record");

        // A hidden view catches up when it is shown.
        m_user->send("ZREM orders order:2");
        workspace().showView("sweep");
        AWAIT_EQUAL(m_user->text("sweep"), "Sweep 2…");
        m_user->send("ZREM orders order:1");
        AWAIT_EQUAL(m_user->text("sweep"), "Sweep 1…");
        workspace().showView("reconcile");
        AWAIT_TEXT(m_user->text("banner"), ": 1 record is not in the index");
    }

    void hotKeysListsAKeyThatTheConsoleMade()
    {
        open("orders", "hot-keys");
        AWAIT_TEXT(m_user->text("banner"), "orders");
        m_user->send("ZADD carts 1 a 2 b 3 c 4 d");
        AWAIT_TEXT(m_user->text("banner"), "carts");
    }

    void pastedBlockIsSteppedThroughAndOpensItsKeys()
    {
        open("orders", "timeline");
        const QString start =
            "docker exec -e REDISCLI_AUTH=<password> atlasmart-redis-ch01 redis-cli --user atlasmart-app ";
        workspace().console().setInput(start + "ZADD a:scheduler 1000 job:a\n" + start +
                                       "ZADD a:expiry-index 100 c:1\n" + start + "ZREM a:scheduler job:a");
        m_user->click("consoleStep");
        AWAIT_EQUAL(m_user->text("keyName"), "a:scheduler");
        QCOMPARE(m_server->run("EXISTS", "a:expiry-index").integer, 0);
        QTest::keyClick(m_user->find("consoleInput"), Qt::Key_Return, Qt::ControlModifier);
        AWAIT_EQUAL(m_user->text("keyName"), "a:expiry-index");
        QCOMPARE(m_user->find<QPlainTextEdit>("consoleInput")->toPlainText(), "ZREM a:scheduler job:a");
        m_user->click("consoleStep");
        AWAIT_EQUAL(m_server->run("EXISTS", "a:scheduler").integer, 0);
        QVERIFY(!m_user->shows("consoleStep"));

        // A typed command leaves the view alone.
        AWAIT_EQUAL(m_user->text("keyName"), "a:scheduler");
        m_user->send("ZCARD orders");
        QCOMPARE(workspace().keyName(), "a:scheduler");
    }

    void reviewedPasteKeepsItsValues()
    {
        open("orders", "timeline");
        workspace().console().setInput("redis-cli -h elsewhere.invalid CONFIG SET masterauth hunter2");
        QTest::keyClick(m_user->find("consoleInput"), Qt::Key_Return);
        QTest::keyClick(m_user->find("consoleInput"), Qt::Key_Return);
        AWAIT_EQUAL(m_server->run("CONFIG", "GET", "masterauth").at(1).bytes, "hunter2");
        QVERIFY(!m_user->transcript().contains("hunter2"));
    }

    void commandLogPutsALimitersReplyIntoWords()
    {
        m_user->connections().openPractice();
        m_user->window().openLab(*training::findLab("boundary-burst"));
        AWAIT(m_user->shows("labPlace"));
        m_user->doSteps(2);
        QVERIFY(m_user->waitUntilIdle());
        m_user->click("send");
        const auto* log = m_user->window().findChild<QWidget*>("commands")->findChild<QTreeWidget*>();
        AWAIT(!log->findItems("→ denied, retry in 58 · [0, 5, 0, 58", Qt::MatchContains, 2).isEmpty());
    }
};

SCORELINE_TEST(ConsolePictureTest);

} // namespace scoreline

#include "console_picture_test.moc"
