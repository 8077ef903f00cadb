#include "tests/ui/support/student.h"

#include "models/keys/console/typed_program.h"
#include "tests/support/test_paths.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QPlainTextEdit>

namespace scoreline {

using namespace training;

QString Student::transcript()
{
    return window().findChild<QPlainTextEdit*>("transcript")->toPlainText();
}

bool Student::waitUntilIdle() const
{
    const auto isIdle = [this] { return guide().activity().isEmpty(); };
    return waitUntil(isIdle) || waitUntil(isIdle) || waitUntil(isIdle) || waitUntil(isIdle);
}

void Student::send(const QString& line)
{
    if (!shows("consoleInput")) {
        clickTab("bottomTabs", "Console");
    }
    enter("consoleInput", line);
    const Console& console = window().findChild<WorkspaceWidget*>()->console().console();
    AWAIT(console.state() == Console::State::Ready);
}

void Student::answer(const QString& text)
{
    const QStringList choices = stepper().step().question->choices;
    choices.isEmpty() ? enter("labAnswer", text)
                      : click(QStringLiteral("labChoice%1").arg(choices.indexOf(text) + 1));
}

void Student::enqueue(const QString& delay, const QString& id)
{
    click("enqueue");
    type("delay", delay);
    if (!id.isEmpty()) {
        type("jobId", id);
    }
    click("submitJob");
    AWAIT(!shows("submitJob"));
}

void Student::dragNowTo(double score)
{
    AWAIT(window().isSettled());
    const int onTheAxis = static_cast<int>(canvas().scene().plot().top()) - 8;
    const QPoint to(pointAt(score).x(), onTheAxis);
    QTest::mousePress(&canvas(), Qt::LeftButton, {}, {pointAt(*canvas().scene().now).x(), onTheAxis});
    QTest::mouseMove(&canvas(), to);
    QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, to);
}

void Student::testOwnCode(const QString& change)
{
    const LabStep step = stepper().step();
    QString source = step.script ? step.script->solution : step.program->solution;
    if (!change.isEmpty()) {
        VERIFY_CONTAINS(source, change.section("=>", 0, 0));
        source.replace(change.section("=>", 0, 0), change.section("=>", 1));
    }
    if (step.script) {
        find<QPlainTextEdit>("labScript")->setPlainText(source);
        QTest::keyClick(find("labScript"), Qt::Key_Return, Qt::ControlModifier);
    } else {
        enter("labProgram", lineToRun(writeFile(home() + "/my program.py", source.toUtf8()))
                                .replace("python3", systemPython()));
    }
    QVERIFY(waitUntilIdle());
}

bool Student::useTheView(const QString& title)
{
    const auto clickAll = [this](const QStringList& names) {
        return [this, names] {
            for (const QString& name : names) {
                AWAIT(window().isSettled());
                click(name);
            }
        };
    };
    const auto sweep = [=, this](Qt::Key choice) {
        return [=, this] {
            QTest::keyClick(find("action"), Qt::Key_Home);
            QTest::keyClick(find("action"), choice);
            clickAll({"sweep", "confirmSweep"})();
        };
    };
    const QHash<QString, std::function<void()>> ways{
        {"Move the clock forward", [this] { dragNowTo(190); }},
        {"The same, with a sliding window",
         [=, this] {
             click("send");
             AWAIT(window().isSettled());
             dragNowTo(125);
             click("send");
         }},
        {"One clock for all", clickAll(QStringList(5, "send"))},
        {"A lease", clickAll({"claim", "complete"})},
        {"Recovery", clickAll({"recover"})},
        {"Too early",
         [this] {
             enqueue("1h");
             click("claim");
         }},
        {"Start three workers", [this] { choose("workers", "3 practice workers"); }},
        {"Ten seconds", [this] { enqueue("10s", "cleanup"); }},
        {"Once, and not early", [] {}},
        {"Receive an expiry event", [this] { send("SET atlasmart:ch06:events:cart:1 teapot EX 2"); }},
        {"Sweep the index", sweep(Qt::Key_Down)},
        {"Catch up", sweep(Qt::Key_End)},
        {"Repair",
         [=, this] {
             enter("scoreField", "created");
             clickAll({"repair", "confirm"})();
         }},
        {"Backfill", clickAll({"previewBackfill", "backfill", "confirm"})},
        {"Compare", clickAll({"step2", "compare"})},
        {"Cut over", clickAll({"step4", "previewSwap", "swap", "confirm"})},
        {"Roll back", clickAll({"step5", "previewSwap", "swap", "confirm"})}};
    if (ways.contains(title)) {
        ways[title]();
    }
    return ways.contains(title);
}

void Student::doStep()
{
    QVERIFY(waitUntilIdle());
    const LabStep step = stepper().step();
    const LabQuestion question = step.question.value_or(LabQuestion());
    AWAIT(window().isSettled());
    QCOMPARE(text("labStepTitle"), step.title);
    QVERIFY2(!stepper().isPassed() && !shows("labSolution"), qPrintable(step.title));
    QVERIFY2(!shows("labRun") || text("labRun") == "Test", qPrintable(step.title));
    if (question.isPrediction) {
        answer(question.answer);
    }
    bool hasReplied = false;
    if (step.testsOwnCode()) {
        testOwnCode();
    } else if (step.isForStudent && !step.actions.isEmpty() && !useTheView(step.title)) {
        for (const QString& line : stepper().consoleCommands().split(u'\n')) {
            send(line);
        }
        hasReplied = step.takesReplyAsAnswer();
    }
    if (step.question && !question.isPrediction && !hasReplied) {
        answer(question.answer);
    }
    QVERIFY(waitUntilIdle());
    QVERIFY2(waitUntil([this] { return verdict().startsWith("✓ Passed."); }),
             qPrintable(step.title + ": " + verdict() + ' ' + text("notice")));
}

void Student::doSteps(qsizetype count)
{
    for (qsizetype done = 0; done < count && !QTest::currentTestFailed(); ++done) {
        doStep();
        if (!QTest::currentTestFailed()) {
            click("labNext");
        }
    }
}

} // namespace scoreline
