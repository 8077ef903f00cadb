#include "models/training/labs/lab_file.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"
#include "tests/ui/support/shell_kit.h"
#include "tests/ui/support/student.h"
#include "ui/kit/widgets/lua_editor.h"
#include "ui/panels/labs/lab_panel.h"
#include "ui/views/view_registry.h"

#include <QApplication>
#include <QPlainTextEdit>
#include <QPushButton>

namespace scoreline {

using namespace training;
using namespace workspace;
using namespace views;
using namespace panels;

class LabPanelTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<Student> m_user;

    bool isIdle() { return m_user->guide().activity().isEmpty(); }
    qint64 keyCount() { return m_server->run("DBSIZE").integer; }

    void connectAsStudent()
    {
        const Login student = m_server->addUser("student", QString("~atlasmart:* ") + typicalAppRules);
        m_user->open(student, {.readOnly = true}, "atlasmart:mine");
        m_user->click("labs");
    }

    void startOnStudentsServer(const QString& name)
    {
        connectAsStudent();
        m_user->click("lab:" + name);
        m_user->click("labStart");
        AWAIT_TEXT(m_user->text("labPlace"), "Step 1 of");
        AWAIT(isIdle());
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<Student>();
        m_user->window().resize(1024, 640);
    }

    void cleanup() { m_user.reset(); }

    void isWorkedByKeyboard()
    {
        m_user->connections().openPractice();
        AWAIT_TEXT(m_user->text("banner"), "overdue");
        press(*m_user, Qt::CTRL | Qt::Key_L);
        AWAIT_EQUAL(m_user->window().focusWidget(), m_user->find("lab:first-look"));
        runByPalette(*m_user, m_user->text("lab:capstone"));
        AWAIT_TEXT(m_user->text("labPlace"), "Step 1 of 12");
    }

    void finishesCapstoneInASmallWindow()
    {
        m_user->connections().openPractice();
        m_user->click("labs");
        m_user->click("lab:capstone");
        AWAIT_EQUAL(m_user->text("labPlace"), "Lab 19 of 19 · Step 1 of 12");
        m_user->doSteps(1);
        AWAIT_TEXT(m_user->text("banner"), "2 of 5 used");
        QCOMPARE(m_user->text("keyName"), "atlasmart:ch06:cap:window");
        m_user->doSteps(6);
        m_user->click("labChoice2");
        AWAIT_TEXT(m_user->verdict(), "Two workers can read the same job");
        m_user->doSteps(5);

        AWAIT_EQUAL(m_user->text("labMark:capstone"), "✓ Done");
        AWAIT_EQUAL(m_user->text("keyName"), "atlasmart:demo:scheduler");
        AWAIT(must(loadLabProgress()).labStates.value("capstone").isFinished);
        QCOMPARE(must(loadLabProgress()).labStates.value("capstone").steps.at(7).wrongTries, 1);
        TestSession admin(m_user->connections().source().publicLogins().constLast());
        QCOMPARE(must(admin->client.call(Command("KEYS", "atlasmart:ch06:*"))).size(), 0);
        QCOMPARE(m_user->window().size(), QSize(1024, 640));
    }

    void asksBeforeWritingToTheStudentsServer()
    {
        m_server->run("ZADD", "atlasmart:ch06:ratelimit:user7", 1, "mine");
        connectAsStudent();
        m_user->click("lab:limiter-mechanics");
        AWAIT_TEXT(m_user->text("labKeys"), "atlasmart:ch06:ratelimit:user7");
        m_user->click("labStart");
        AWAIT_TEXT(m_user->text("labStarting"), "would delete 1 key");
        QCOMPARE(keyCount(), 1);
        m_user->click("labReplace");
        AWAIT_TEXT(m_user->text("labPlace"), "Step 1 of");
        m_user->doSteps(1);

        m_user->click("labLeave");
        AWAIT_EQUAL(m_user->text("labMark:limiter-mechanics"), "2 of 5");
        AWAIT_EQUAL(keyCount(), 0);
        AWAIT_TEXT(m_user->text("mode"), "Read-only");
        QVERIFY(!m_user->text("clock").contains("set manually"));

        m_user->click("lab:limiter-mechanics");
        m_user->click("labStart");
        AWAIT_TEXT(m_user->text("labPlace"), "Step 2 of");
        AWAIT_EQUAL(m_server->members("atlasmart:ch06:ratelimit:user7").size(), 3);
    }

    void judgesWhatAnotherProgramDidAndGoesBack()
    {
        const QByteArray key = "atlasmart:ch06:ratelimit:user7";
        startOnStudentsServer("limiter-mechanics");
        AWAIT(isIdle());
        m_server->run("ZADD", key, 100, "req:a");
        AWAIT_TEXT(m_user->verdict(), "found req:a 100, expected req:a 100 req:b");
        m_server->run("ZADD", key, 120, "req:b", 170, "req:c");
        m_user->click("labNext");
        AWAIT(isIdle());
        m_server->run("ZREMRANGEBYSCORE", key, "-inf", 120);
        AWAIT_TEXT(m_user->verdict(), "The keys have been put back.");
        QCOMPARE(m_server->members(key), (Names{"req:a", "req:b", "req:c"}));
        m_server->run("ZREM", key, "req:a");
        AWAIT_TEXT(m_user->verdict(), "Passed.");

        // What is spoilt after passing does not reach the next step.
        m_server->run("DEL", key);
        m_user->click("labNext");
        AWAIT(isIdle());
        QCOMPARE(m_server->members(key), (Names{"req:b", "req:c"}));
        m_user->enter("labAnswer", "two");
        AWAIT_TEXT(m_user->verdict(), "Passed.");
        m_user->click("labBack");
        AWAIT(isIdle());
        QCOMPARE(m_server->members(key), (Names{"req:a", "req:b", "req:c"}));
        m_user->click("labReset");
        AWAIT(isIdle());
        QCOMPARE(keyCount(), 0);
    }

    void givesTheTaskThenHintsThenTheSolution()
    {
        startOnStudentsServer("limiter-mechanics");
        AWAIT(isIdle());
        QVERIFY(!m_user->shows("labHints") && !m_user->shows("labPlan") && !m_user->shows("labToConsole"));
        m_user->type("consoleInput", "ZADD a\t");
        AWAIT_EQUAL(m_user->find<QPlainTextEdit>("consoleInput")->toPlainText(),
                    "ZADD atlasmart:ch06:ratelimit:user7 ");
        m_user->send("ZADD atlasmart:ch06:ratelimit:user7 req:a 100");
        AWAIT_TEXT(m_user->verdict(), "each score comes before its member");
        m_user->click("labHint");
        QCOMPARE(m_user->text("labHints"), "A request's id is the member, and its time is the score.");
        m_user->click("labShowSolution");
        VERIFY_CONTAINS(m_user->text("labSolution"), "100 req:a 120 req:b 170 req:c");
        QCOMPARE(keyCount(), 0);
        m_user->click("labToConsole");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        AWAIT_TEXT(m_user->verdict(), "Passed.");
        const StepRecord record = must(loadLabProgress()).labStates.value("limiter-mechanics").steps.first();
        QVERIFY(record.isPassed && record.wrongTries == 1 && record.hints == 1 && record.sawSolution);
    }

    void namesTheStepsKeyAfterAnotherWasUsed()
    {
        startOnStudentsServer("limiter-mechanics");
        const QString key = QString::fromUtf8(m_user->stepper().step().scene.key);
        m_user->send("ZADD requests 100 req:a");
        AWAIT_TEXT(m_user->verdict(), "so it was not sent. This step uses " + key);
        m_user->type("consoleInput", "ZADD " + key.section(u':', -1).left(3));
        QTest::keyClick(m_user->find("consoleInput"), Qt::Key_Tab);
        AWAIT_TEXT(m_user->find<QPlainTextEdit>("consoleInput")->toPlainText(), "ZADD " + key);
    }

    void doesAStepForTheStudentOnRequest()
    {
        startOnStudentsServer("limiter-mechanics");
        m_user->doSteps(3);
        m_user->click("labShowSolution");
        QCOMPARE(m_user->text("labRun"), "Do it for me");
        m_user->click("labRun");
        AWAIT_TEXT(m_user->verdict(), "Passed.");
    }

    void wrongPredictionIsExplainedAndNotGreen()
    {
        startOnStudentsServer("boundary-burst");
        m_user->doSteps(1);
        m_user->click("labChoice1");
        AWAIT_TEXT(m_user->verdict(), "You predicted 5, and it was 10. The new counter knows nothing");
        QCOMPARE(m_user->find("labVerdict")->property("tone"), "warning");
        QVERIFY(m_user->find("labNext")->isEnabled() && !m_user->find("labChoice2")->isEnabled());
        AWAIT_TEXT(m_user->text("banner"), "10 members");
    }

    void labOfTheFirstFormatHasRunAndCanBeDoneByHand()
    {
        connectAsStudent();
        m_user->guide().chooseFile(sourcePath("tests/fixtures/released/lab.json"));
        m_server->run("ACL", "SETUSER", "student", "~shop:*");
        m_user->click("labStart");
        m_user->click("labToConsole");
        VERIFY_CONTAINS(m_user->text("labPlan"), "ZADD shop:lab:jobs 100 job:a");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        AWAIT_TEXT(m_user->verdict(), "Now answer the question.");
        m_user->enter("labAnswer", "job:a");
        m_user->click("labNext");
        AWAIT(isIdle());
        QVERIFY(!m_user->shows("labToConsole"));
        m_user->click("labRun");
        AWAIT_TEXT(m_user->verdict(), "The sweep took 1.");
    }

    void verdictComesIntoSight()
    {
        m_user->connections().openPractice();
        m_user->window().openLab(must(findLab("atomic-limiter")));
        AWAIT(m_user->shows("labChoice1"));
        m_user->doSteps(1);
        m_user->doStep();
        const QWidget* verdict = m_user->find("labVerdict");
        const QWidget* page = verdict->parentWidget();
        const QWidget* sight = page->parentWidget();
        AWAIT(verdict->geometry().bottom() > sight->height());
        AWAIT(sight->rect().contains(verdict->geometry().translated(page->pos())));
    }

    void scriptIsWrittenInAWideEditorOnAServerOfItsOwn()
    {
        connectAsStudent();
        m_user->click("lab:atomic-limiter");
        AWAIT_TEXT(m_user->text("server"), "The lab's server");
        m_user->doSteps(2);
        auto* editor = m_user->find<LuaEditor>("labScript");
        AWAIT(isIdle() && editor->width() > 650);
        m_user->testOwnCode("'ZCARD', key=>'ZCARD', kye");
        VERIFY_CONTAINS(m_user->verdict(), "Error in line 7: ");
        QCOMPARE(editor->errorLine(), 7);
        const QString own = editor->toPlainText();
        m_user->click("labShowSolution");
        m_user->click("copy");
        QCOMPARE(editor->toPlainText(), own);
        editor->selectAll();
        editor->paste();
        QCOMPARE(editor->errorLine(), 0);
        m_user->click("labRun");
        AWAIT_TEXT(m_user->verdict(), "Exactly 5 of 40");
        QCOMPARE(keyCount(), 0);
        m_user->click("labClose");
        AWAIT_TEXT(m_user->text("server"), "test");
    }

    void ownLimitersFaultIsNamedWithItsCause()
    {
        connectAsStudent();
        m_user->click("lab:own-limiter");
        AWAIT(m_user->shows("labProgram") && isIdle());
        m_user->testOwnCode(">= limit=>> limit");
        VERIFY_CONTAINS(m_user->verdict(), "Request 4 was allowed at a limit of 3. The count is probably");
        VERIFY_CONTAINS(m_user->text("banner"), "1 fault found");

        // Python exits with 1 after an exception, which also stands for a denial.
        m_user->testOwnCode("import=>import no_such_module; import");
        VERIFY_CONTAINS(m_user->verdict(), "No module named");
        VERIFY_CONTAINS(m_user->transcript(), "your limiter prints: Traceback");
    }

    void programThatWasSkippedLeavesItsLabUnfinished()
    {
        connectAsStudent();
        m_user->click("lab:own-limiter");
        AWAIT(m_user->shows("labProgram") && isIdle());
        m_user->enter("labProgram", "no-such-program");
        AWAIT_TEXT(m_user->verdict(), "was not found");
        m_user->click("labShowSolution");
        m_user->click("labSaveSolution");
        const QString path = m_user->chooseFile("mine.py");
        AWAIT_EQUAL(m_user->text("labProgram"), "python3 '" + path + "'");
        QVERIFY(contentOf(path).contains("ZREMRANGEBYSCORE"));
        QCOMPARE(m_user->text("labNext"), "Skip");
        m_user->click("labNext");
        m_user->doSteps(1);
        AWAIT_TEXT(m_user->text("labNews"), "not done yet");
    }

    void keysGoWithTheConnection()
    {
        startOnStudentsServer("capstone");
        m_user->doSteps(1);
        QCOMPARE(keyCount(), 3);
        m_user->choose("server", "Practice server");
        AWAIT_EQUAL(keyCount(), 0);
        AWAIT(m_user->shows("lab:capstone"));
    }

    void keysGoWithTheWindow()
    {
        startOnStudentsServer("capstone");
        m_user->doSteps(1);
        m_user->window().close();
        AWAIT(!m_user->window().isVisible());
        QCOMPARE(keyCount(), 0);
    }

    void offersToRemoveWhatACrashLeft()
    {
        m_server->run("MSET", "atlasmart:ch06:cap:left", 1, "atlasmart:mine", 2);
        const LabKeyReservation reservation{m_server->adminLogin().endpoint.address(),
                                            {"atlasmart:ch06:cap:*"}};
        must(updateLabProgress(
            [reservation](LabProgress& progress) { progress.reservations.append(reservation); }));
        connectAsStudent();
        m_user->click("labSettle");
        AWAIT_TEXT(m_user->text("labNews"), "0 of 19");
        QCOMPARE(keyCount(), 1);
    }

    void showsAFilesTextAsTyped()
    {
        connectAsStudent();
        const QString path = m_user->home() + "/lab.json";
        m_user->guide().chooseFile(writeFile(path, R"({"format": 1, "name": "x"})"));
        AWAIT_TEXT(m_user->text("labNews"), "\"title\": It is missing.");
        m_user->guide().chooseFile(
            writeFile(path, R"({"format": 1, "name": "x", "title": "X", "prefix": "atlasmart:x:",
                                              "steps": [{"title": "T", "text": "<b>Bold</b> and `code`"}]})"));
        m_user->click("labStart");
        AWAIT_EQUAL(m_user->text("labText"), "<b>Bold</b> and code");
    }

    void labsNameOnlyViewsThatExist()
    {
        QStringList names = labViewNames();
        for (const ViewKind& kind : viewKinds()) {
            names.removeAll(kind.name);
        }
        QCOMPARE(names, QStringList());
    }
};

SCORELINE_TEST(LabPanelTest);

} // namespace scoreline

#include "lab_panel_test.moc"
