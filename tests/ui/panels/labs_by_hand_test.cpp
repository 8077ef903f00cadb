#include "models/training/labs/lab_markup.h"
#include "tests/support/lab_rows.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_registry.h"
#include "tests/ui/support/student.h"
#include "tests/ui/support/window_audit.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline {

using namespace training;

namespace {

constexpr qsizetype byHandClasses = 4;

/// What a student does to make each of the step's mistakes, in their order. A line that starts with @ is not
/// for the console.
QStringList slipsAt(const Lab& lab, qsizetype step)
{
    const QJsonDocument all =
        QJsonDocument::fromJson(contentOf(sourcePath("tests/fixtures/labs/mistakes.json")));
    QStringList slips;
    const QJsonArray labsSlips = all[lab.name].toArray();
    for (const auto& entry : labsSlips) {
        const QJsonArray slip = entry.toArray();
        if (slip[0].toInt() == step + 1) {
            slips.append(slip[1].toString().replace(u'~', QString::fromUtf8(lab.prefix)));
        }
    }
    return slips;
}

void makeSlip(Student& student, const QString& slip)
{
    const QString way = slip.section(u' ', 0, 0);
    const QString rest = slip.section(u' ', 1);
    if (way == "@script" || way == "@program") {
        student.testOwnCode(rest);
    } else if (way == "@enqueue") {
        student.enqueue(rest.section(u' ', 0, 0), rest.section(u' ', 1));
    } else if (way == "@now") {
        student.dragNowTo(rest.toDouble());
    } else {
        student.send(slip);
    }
}

void makeEachMistake(Student& student)
{
    const LabStep step = student.stepper().step();
    const QStringList slips = slipsAt(student.stepper().lab(), student.stepper().index());
    QCOMPARE(slips.size(), step.mistakes.size());
    for (qsizetype index = 0; index < slips.size(); ++index) {
        AWAIT(student.window().isSettled());
        makeSlip(student, slips[index]);
        const QString lastPart = step.mistakes[index].explanation.section(u'}', -1);
        const QString explanation = mapped(parseMarkup(lastPart), &MarkupRun::text).join(QString());
        waitUntil([&] {
            return student.stepper().verdict() && student.stepper().verdict()->mistake.contains(lastPart);
        });
        QVERIFY(student.waitUntilIdle());
        QVERIFY2(student.verdict().startsWith("Not yet.") && student.verdict().contains(explanation),
                 qPrintable(slips[index] + ": " + student.verdict()));
        QVERIFY(!student.find("labNext")->isEnabled());
        if (!step.mistakes[index].restarts && student.shows("labRestartStep")) {
            student.click("labRestartStep");
            QVERIFY(student.waitUntilIdle());
        }
    }
}

/// With SCORELINE_PICTURES set to a folder, it also saves a picture.
void checkThatAllFits(Student& student, const QString& moment)
{
    AWAIT(student.window().isSettled());
    QCoreApplication::sendPostedEvents();
    const QString place = QStringLiteral("%1-%2-%3")
                              .arg(student.stepper().lab().name)
                              .arg(student.stepper().index() + 1, 2, 10, QChar(u'0'))
                              .arg(moment);
    if (qEnvironmentVariableIsSet("SCORELINE_PICTURES")) {
        QTest::qWait(700);
        QVERIFY(student.window().grab().save(
            QDir(qEnvironmentVariable("SCORELINE_PICTURES")).filePath(place + ".png")));
    }
    QCOMPARE(student.window().size(), QSize(1366, 768));
    waitUntil([&] { return fittingFaults(student.window()).isEmpty(); });
    QVERIFY2(fittingFaults(student.window()).isEmpty(),
             qPrintable(place + ": " + fittingFaults(student.window()).join(u' ')));
    for (const char* part : {"labText", "labPlan", "labVerdict"}) {
        QVERIFY2(!student.text(part).contains("${"), qPrintable(place));
    }
    QVERIFY2(!student.transcript().contains("${"), qPrintable(place));
}

void passLabOfRow()
{
    QFETCH(QString, name);
    applyTheme(qEnvironmentVariableIsSet("SCORELINE_DARK") ? ThemeChoice::Dark : ThemeChoice::Light);
    Student student;
    student.window().resize(1366, 768);
    student.connections().openPractice();
    student.click("labs");
    student.click("lab:" + name);
    AWAIT_TEXT(student.text("labPlace"), "Step 1 of");
    for (qsizetype left = student.stepper().lab().steps.size(); left > 0 && !QTest::currentTestFailed();
         --left) {
        QVERIFY(student.waitUntilIdle());
        QVERIFY(!student.find("labNext")->isEnabled());
        checkThatAllFits(student, "a");
        makeEachMistake(student);
        student.doStep();
        checkThatAllFits(student, "b");
        QVERIFY(!QTest::currentTestFailed());
        student.click("labNext");
    }
    AWAIT_EQUAL(student.text("labMark:" + name), "✓ Done");
}

} // namespace

class FirstLabsByHandTest : public QObject {
    Q_OBJECT
private slots:
    void passes_data() { addLabRows(0, byHandClasses); }
    void passes() { passLabOfRow(); }
};

class SecondLabsByHandTest : public QObject {
    Q_OBJECT
private slots:
    void passes_data() { addLabRows(1, byHandClasses); }
    void passes() { passLabOfRow(); }
};

class ThirdLabsByHandTest : public QObject {
    Q_OBJECT
private slots:
    void passes_data() { addLabRows(2, byHandClasses); }
    void passes() { passLabOfRow(); }
};

class FourthLabsByHandTest : public QObject {
    Q_OBJECT
private slots:
    void passes_data() { addLabRows(3, byHandClasses); }
    void passes() { passLabOfRow(); }
};

SCORELINE_TEST(FirstLabsByHandTest);
SCORELINE_TEST(SecondLabsByHandTest);
SCORELINE_TEST(ThirdLabsByHandTest);
SCORELINE_TEST(FourthLabsByHandTest);

} // namespace scoreline

#include "labs_by_hand_test.moc"
