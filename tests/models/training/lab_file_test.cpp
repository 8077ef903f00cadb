#include "models/base/async/waiting.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_operation.h"
#include "models/training/labs/lab_progress.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"

namespace scoreline {

using namespace training;

namespace {

/// The rows below use single quotes, to be readable.
QByteArray labWith(QByteArray step, const QByteArray& head = "'prefix': 'shop:lab:'")
{
    return QByteArray("{'format': 1, 'name': 'mine', 'title': 'Mine', " + head +
                      ", 'steps': [{'title': 'One', 'text': 'Text'}, {'title': 'Two', 'text': 'Text', " +
                      step + "}]}")
        .replace('\'', '"');
}

} // namespace

class LabFileTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    Result<Lab> read(const QByteArray& content)
    {
        return readLabFile(writeFile(m_folder.filePath("lab.json"), content));
    }

private slots:
    void mistakeIsReportedWithItsPlace_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* name, const QByteArray& content, const QByteArray& cause) {
            QTest::newRow(name) << content << QString::fromUtf8(cause).replace(u'\'', u'"');
        };
        const QByteArray action = "step 2, action 1, ";
        add("other key", labWith("'do': ['SET other 1']"), action + "'send': other is not among");
        add("second key", labWith("'do': ['RENAME ~a other']"), action + "'send': other is not among");
        add("undeclared key", labWith("'do': ['SET ~b 1']", "'prefix': 'shop:lab:', 'keys': ['a']"),
            "shop:lab:b is not among");
        add("operation's key", labWith("'do': [{'op': 'recover', 'key': 'other'}]"),
            action + "'key': other is not among");
        add("records elsewhere",
            labWith("'hints': []", "'prefix': 'shop:lab:', 'patterns': [{'key': '~a', 'record': 'user:*'}]"),
            "pattern 1, 'record'");
        for (const char* command :
             {"FLUSHALL", "CONFIG SET dir x", "ACL SETUSER x", "MODULE LOAD x", "SELECT 1", "MULTI", "SCAN 0",
              "MOVE ~a 1", "COPY ~a ~b DB 1", "SORT ~a BY other:*", "EVAL x 0", "NOSUCH ~a"}) {
            add(command, labWith("'do': ['" + QByteArray(command) + "']"),
                action + "'send': A lab is not allowed to send");
        }
        add("program", labWith("'do': [{'op': 'exec', 'program': 'ls'}]"),
            action + "'op': 'exec' is not a valid value");
        add("kill a host", labWith("'do': [{'op': 'restart'}]"),
            action + "'op': restart requires the lab to have its own server");
        add("check that writes", labWith("'checks': [{'read': 'INCR ~a', 'is': 1}]"),
            "step 2, check 1, 'read'");
        add("check without a wish", labWith("'checks': [{'read': 'GET ~a'}]"),
            "step 2, check 1: It has no expected value");
        add("misspelt field", labWith("'cheks': []"), "step 2, 'cheks': There is no such field");
        add("unknown result", labWith("'do': ['SET ~a ${x.reply}']"), "${x.reply} is not known");
        add("too many repeats", labWith("'do': [{'send': 'PING', 'repeat': 10001}]"), action + "'repeat'");
        add("too long a wait", labWith("'do': [{'op': 'wait', 'for': '2m'}]"), action + "'for'");
        add("missing parameter", labWith("'do': [{'op': 'wait'}]"), action + "'for': It is missing");
        add("unknown view", labWith("'show': {'view': 'graph'}"), "step 2, 'show', 'view'");
        add("answer not offered", labWith("'question': {'text': 'Q', 'choices': ['a'], 'answer': 'b'}"),
            "'question', 'answer'");
        add("explains no choice",
            labWith("'question': {'text': 'Q', 'choices': ['a'], 'answer': 'a', 'wrong': {'b': 'No'}}"),
            "'wrong', 'b': It is not among");
        add("mistake without signs", labWith("'mistakes': [{'say': 'No'}]"),
            "step 2, mistake 1: Nothing says");
        add("setup elsewhere", labWith("'setup': ['SET other 1']"), "step 2, setup action 1, 'send'");
        add("sign that writes", labWith("'mistakes': [{'say': 'No', 'if': [{'read': 'INCR ~a', 'is': 1}]}]"),
            "mistake 1, check 1, 'read'");
        add("control code", labWith("'hints': '\\u001b[2J'"), "step 2, 'hints'");
        add("glob as prefix", labWith("'hints': []", "'prefix': 'sh*:'"), "'prefix'");
        add("no prefix", labWith("'hints': []", "'summary': 'x'"), "'prefix': It is missing");
        add("field twice", labWith("'hints': []", "'prefix': 'a:b:', 'prefix': 'c:d:'"), "prefix");
        add("not JSON", "{\n\n oops", "line 3");
        add("newer", labWith("'hints': []").replace(": 1,", ": 3,"), "newer Scoreline");
        add("too large", labWith("'hints': []") + QByteArray(maxLabFileBytes, ' '), "over the limit");
    }

    void mistakeIsReportedWithItsPlace()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const Error error = errorOf(read(content));
        QCOMPARE(error.kind, ErrorKind::BadInput);
        VERIFY_CONTAINS(error.cause, "lab.json");
        VERIFY_CONTAINS(error.cause, cause);
    }

    void scriptMovesTheLabToItsOwnServer()
    {
        QCOMPARE(must(read(labWith("'do': ['GET ~a']"))).server, LabServerKind::Any);
        QCOMPARE(must(read(labWith("'do': ['eval x 1 ~a']"))).server, LabServerKind::Own);
        QCOMPARE(must(read(labWith("'checks': [{'read': 'GET ~a', 'is': 1}], 'do': [{'op': 'requests', "
                                   "'ask': 'EVALSHA x 1 ~a'}]")))
                     .server,
                 LabServerKind::Own);
    }

    void manualHasAValidExampleAndEveryOperation()
    {
        const QByteArray manual = contentOf(sourcePath("docs/lab-files.md"));
        const qsizetype start = manual.indexOf("```json") + 7;
        QVERIFY(!must(read(manual.mid(start, manual.indexOf("```", start) - start))).steps.isEmpty());
        for (const LabOperation& operation : labOperations()) {
            QVERIFY2(manual.contains('`' + operation.name.toUtf8() + '`'), qPrintable(operation.name));
        }
    }

    void builtInLabsStayUnderTheCoursesPrefix()
    {
        for (const Lab& lab : builtInLabs()) {
            QVERIFY(lab.prefix.startsWith("atlasmart:ch06:"));
            QVERIFY(!lab.keys.contains("atlasmart:ch06:*"));
        }
    }

    void firstFormatKeepsItsMeaning()
    {
        const QByteArray first = labWith("'hints': 'Use `~a`', 'do': ['GET ~a']");
        const LabStep old = must(read(first)).steps.last();
        QVERIFY(!old.isForStudent);
        QCOMPARE(old.hints, QStringList{"Use `~a`"});
        const LabStep step = must(read(QByteArray(first).replace(": 1,", ": 2,"))).steps.last();
        QVERIFY(step.isForStudent);
        QCOMPARE(step.hints, QStringList{"Use `shop:lab:a`"});
    }

    void builtInLabsNeedNoRunAndExplainEveryWrongChoice()
    {
        for (const Lab& lab : builtInLabs()) {
            for (const LabStep& step : lab.steps) {
                const LabQuestion question = step.question.value_or(LabQuestion());
                QVERIFY2(step.isForStudent || step.testsOwnCode() || question.isPrediction,
                         qPrintable(step.title));
                for (const QString& choice : question.choices) {
                    QVERIFY2(question.wrongAnswers.contains(choice) == (choice != question.answer),
                             qPrintable(choice));
                }
                for (const LabAction& action : step.setup + step.actions) {
                    QVERIFY2(!describeAction(action).join(u' ').contains("${"), qPrintable(step.title));
                }
            }
        }
    }

    void progressFromANewerVersionIsLeftAlone()
    {
        const auto finish = [](LabProgress& progress) { progress.labStates["x"] = {3, true, "return 1"}; };
        must(updateLabProgress(finish));
        const LabState labState = must(loadLabProgress()).labStates.value("x");
        QVERIFY(labState.step == 3 && labState.isFinished && labState.script == "return 1");

        const QByteArray newer = "{\"format\": 3}";
        writeFile(labProgressPath(), newer);
        VERIFY_CONTAINS(errorOf(updateLabProgress(finish)).cause, "newer");
        QCOMPARE(contentOf(labProgressPath()), newer);
    }
};

SCORELINE_TEST(LabFileTest);

} // namespace scoreline

#include "lab_file_test.moc"
