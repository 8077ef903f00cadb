#include "models/training/labs/lab_file.h"
#include "tests/support/checks.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"
#include "tests/ui/support/shell_kit.h"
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
    std::unique_ptr<WindowDriver> m_user;

    LabGuide& guide() { return m_user->window().findChild<LabPanel*>()->guide(); }
    bool isIdle() { return guide().activity().isEmpty(); }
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
    }

    void answer(const LabQuestion& question)
    {
        if (question.choices.isEmpty()) {
            m_user->enter("labAnswer", question.answer);
        } else {
            m_user->click(QStringLiteral("labChoice%1").arg(question.choices.indexOf(question.answer) + 1));
        }
    }

    void doStep()
    {
        AWAIT(isIdle());
        const LabStep step = guide().step();
        AWAIT_EQUAL(m_user->text("labStepTitle"), step.title);
        QVERIFY(!m_user->find("labNext")->isEnabled());
        if (step.question && step.question->isPrediction) {
            answer(*step.question);
        }
        if (step.script) {
            m_user->find<QPlainTextEdit>("labScript")->setPlainText(step.script->solution);
        }
        if (!step.actions.isEmpty()) {
            m_user->click("labRun");
            AWAIT(isIdle());
        }
        if (step.question && !step.question->isPrediction) {
            answer(*step.question);
        }
        AWAIT_TEXT(m_user->text("labVerdict"), "Passed.");
    }

    void doSteps(qsizetype count)
    {
        for (qsizetype done = 0; done < count && !QTest::currentTestFailed(); ++done) {
            doStep();
            m_user->click("labNext");
        }
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<WindowDriver>();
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
        AWAIT_TEXT(m_user->text("labPlace"), "Step 1 of 11");
    }

    void finishesCapstoneByClicks()
    {
        m_user->connections().openPractice();
        m_user->click("labs");
        m_user->click("lab:capstone");
        AWAIT_TEXT(m_user->text("labPlace"), "Step 1 of 11");
        doSteps(1);
        AWAIT_TEXT(m_user->text("banner"), "2 of 5 used");
        QCOMPARE(m_user->text("keyName"), "atlasmart:ch06:cap:window");
        doSteps(5);
        m_user->click("labChoice2");
        AWAIT_TEXT(m_user->text("labVerdict"), "not correct");
        doSteps(5);

        AWAIT_EQUAL(m_user->text("labMark:capstone"), "✓ Done");
        AWAIT_EQUAL(m_user->text("keyName"), "atlasmart:demo:scheduler");
        AWAIT(must(loadLabProgress()).labStates.value("capstone").isFinished);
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
        doSteps(1);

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

    void checksWhatWasDoneByHandAndGoesBack()
    {
        const QByteArray key = "atlasmart:ch06:ratelimit:user7";
        startOnStudentsServer("limiter-mechanics");
        m_user->click("labCheck");
        AWAIT_TEXT(m_user->text("labVerdict"), "found nothing, expected req:a 100");
        m_server->run("ZADD", key, 100, "req:a", 120, "req:b", 170, "req:c");
        m_user->click("labCheck");
        m_user->click("labNext");
        doSteps(1);
        m_user->click("labBack");
        AWAIT(isIdle());
        QCOMPARE(m_server->members(key), (Names{"req:a", "req:b", "req:c"}));
        m_user->click("labReset");
        AWAIT(isIdle());
        QCOMPARE(keyCount(), 0);
    }

    void handsAStepToTheConsole()
    {
        startOnStudentsServer("capstone");
        AWAIT(isIdle());
        m_user->click("labByHand");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        AWAIT_EQUAL(keyCount(), 3);
        m_user->click("labCheck");
        AWAIT_TEXT(m_user->text("labVerdict"), "Passed.");
    }

    void runMendsWhatWasDoneWronglyByHand()
    {
        startOnStudentsServer("capstone");
        doSteps(1);
        m_server->run("ZREMRANGEBYSCORE", "atlasmart:ch06:cap:window", "-inf", 20);
        m_user->click("labCheck");
        AWAIT_TEXT(m_user->text("labVerdict"), "Run to reset the keys");
        m_user->click("labRun");
        AWAIT_TEXT(m_user->text("labVerdict"), "Passed.");
        QCOMPARE(m_server->members("atlasmart:ch06:cap:window"), (Names{"r:2", "r:3"}));
    }

    void stepWhoseReplyIsCheckedIsNotOfferedByHand()
    {
        connectAsStudent();
        guide().chooseFile(writeFile(m_user->home() + "/lab.json", R"({
            "format": 1, "name": "x", "title": "X", "prefix": "atlasmart:x:",
            "steps": [{"title": "T", "text": "T", "do": [{"send": "INCR ~a", "as": "a"}],
                       "checks": [{"value": "${a.reply}", "about": "The reply", "is": 1}]}]})"));
        m_user->click("labStart");
        AWAIT(m_user->shows("labRun") && isIdle());
        QVERIFY(!m_user->shows("labByHand"));
    }

    void verdictStaysInSightWhileThePageGrows()
    {
        startOnStudentsServer("limiter-mechanics");
        doStep();
        const QWidget* verdict = m_user->find("labVerdict");
        const int height = verdict->height();
        const QWidget* page = verdict->parentWidget();
        const QWidget* sight = page->parentWidget();
        // The first time, the scrolling that came with the verdict may still be due.
        for (int time = 0; time < 2; ++time) {
            m_user->click("labPresenter");
            AWAIT(verdict->height() > height && verdict->geometry().bottom() > sight->height());
            AWAIT(sight->rect().contains(verdict->geometry().translated(page->pos())));
            m_user->click("labPresenter");
            AWAIT(page->height() == sight->height());
        }
    }

    void studentDragsTheNowLine()
    {
        startOnStudentsServer("limiter-mechanics");
        doSteps(3);
        m_user->click("labCheck");
        AWAIT_TEXT(m_user->text("labVerdict"), "Now: found 170");
        m_user->click("labHint");
        VERIFY_CONTAINS(m_user->text("labHints"), "came at 120");
        AWAIT(m_user->window().isSettled());
        const int onTheAxis = static_cast<int>(m_user->canvas().scene().plot().top()) - 8;
        const QPoint from(m_user->pointAt(170).x(), onTheAxis);
        const QPoint to(m_user->pointAt(185).x(), onTheAxis);
        QTest::mousePress(&m_user->canvas(), Qt::LeftButton, {}, from);
        QTest::mouseMove(&m_user->canvas(), to);
        QTest::mouseRelease(&m_user->canvas(), Qt::LeftButton, {}, to);
        m_user->click("labCheck");
        AWAIT_TEXT(m_user->text("labVerdict"), "Passed.");
    }

    void scriptLabUsesAServerOfItsOwn()
    {
        connectAsStudent();
        m_user->click("lab:atomic-limiter");
        AWAIT_TEXT(m_user->text("server"), "The lab's server");
        doSteps(2);
        m_user->click("labRun");
        AWAIT_TEXT(m_user->text("labVerdict"), "found 40, expected 5");
        while (m_user->shows("labHint")) {
            m_user->click("labHint");
        }
        m_user->click("labRun");
        AWAIT_TEXT(m_user->text("labVerdict"), "Exactly 5 of 40");
        QCOMPARE(keyCount(), 0);
        m_user->click("labClose");
        AWAIT_TEXT(m_user->text("server"), "test");
    }

    void keysGoWithTheConnection()
    {
        startOnStudentsServer("capstone");
        doSteps(1);
        QCOMPARE(keyCount(), 3);
        m_user->choose("server", "Practice server");
        AWAIT_EQUAL(keyCount(), 0);
        AWAIT(m_user->shows("lab:capstone"));
    }

    void keysGoWithTheWindow()
    {
        startOnStudentsServer("capstone");
        doSteps(1);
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
        AWAIT_TEXT(m_user->text("labNews"), "0 of 15");
        QCOMPARE(keyCount(), 1);
    }

    void showsAFilesTextAsTyped()
    {
        connectAsStudent();
        const QString path = m_user->home() + "/lab.json";
        guide().chooseFile(writeFile(path, R"({"format": 1, "name": "x"})"));
        AWAIT_TEXT(m_user->text("labNews"), "\"title\": It is missing.");
        guide().chooseFile(
            writeFile(path, R"({"format": 1, "name": "x", "title": "X", "prefix": "atlasmart:x:",
                                              "steps": [{"title": "T", "text": "<b>Bold</b> and `code`"}]})"));
        m_user->click("labStart");
        AWAIT_EQUAL(m_user->text("labText"), "<b>Bold</b> and code");

        const int height = m_user->find("labText")->height();
        m_user->click("labPresenter");
        AWAIT(m_user->find("labText")->height() > height);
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
