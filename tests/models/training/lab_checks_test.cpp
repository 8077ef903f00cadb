#include "models/base/async/waiting.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_verdict.h"
#include "models/training/labs/lua_error.h"
#include "tests/support/checks.h"
#include "tests/support/lab_rows.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"

namespace scoreline {

using namespace training;

namespace {

LabVerdict verdictOn(LabRun& run, qsizetype step, const QString& answer = {})
{
    return must(checkStep(run, step, {answer}));
}

void checkWrongAnswers(LabRun& run, qsizetype index)
{
    const LabQuestion question = *run.lab().steps[index].question;
    for (const auto& [wrong, explanation] : question.wrongAnswers.asKeyValueRange()) {
        const LabVerdict verdict = verdictOn(run, index, wrong);
        QCOMPARE(verdict.isPassed(), question.isPrediction);
        QCOMPARE(verdict.isPredictionWrong, question.isPrediction);
        VERIFY_CONTAINS(verdict.mistake + verdict.prediction, explanation);
    }
    QCOMPARE(verdictOn(run, index, "77").isPassed(), question.isPrediction);
    QCOMPARE(verdictOn(run, index).isPassed(), question.isPrediction);
}

/// Each step fails before it is done, passes afterwards, and explains each wrong answer.
void checkLabOfRow()
{
    QFETCH(QString, name);
    LabRun run(must(findLab(name)));
    must(run.begin(std::nullopt, Force::No));
    for (qsizetype index = 0; index < run.lab().steps.size(); ++index) {
        const LabStep& step = run.lab().steps[index];
        must(run.prepare(index));
        const LabVerdict before = verdictOn(run, index);
        QVERIFY2(before.mistake.isEmpty(), qPrintable(step.title + ": " + before.mistake));
        QVERIFY2(!before.isPassed() || (!step.isForStudent && step.question),
                 qPrintable(step.title + " can be skipped"));
        if (step.program) {
            continue;
        }
        must(run.perform(index, {step.script.value_or(LabScript()).solution}));
        const LabVerdict verdict = verdictOn(run, index, must(authorsAnswer(run, index)));
        QVERIFY2(verdict.isPassed() && !verdict.isPredictionWrong,
                 qPrintable(step.title + ": " + verdict.mistake + verdict.differences.join(u' ')));
        if (step.question) {
            checkWrongAnswers(run, index);
        }
    }
}

} // namespace

class FirstLabChecksTest : public QObject {
    Q_OBJECT
private slots:
    void failUnlessDone_data() { addLabRows(0); }
    void failUnlessDone() { checkLabOfRow(); }
};

class SecondLabChecksTest : public QObject {
    Q_OBJECT
private slots:
    void failUnlessDone_data() { addLabRows(1); }
    void failUnlessDone() { checkLabOfRow(); }
};

class ThirdLabChecksTest : public QObject {
    Q_OBJECT
private slots:
    void failUnlessDone_data() { addLabRows(2); }
    void failUnlessDone() { checkLabOfRow(); }
};

class LabMistakesTest : public QObject {
    Q_OBJECT

    static constexpr qsizetype scriptStep = 2;

    static QString differencesAt(LabRun& run, qsizetype step)
    {
        return verdictOn(run, step).differences.join(u' ');
    }

private slots:
    void wrongScriptFails_data()
    {
        QTest::addColumn<QString>("part");
        QTest::addColumn<QString>("replacement");
        QTest::addColumn<QString>("difference");
        QTest::newRow("fixed limit") << ">= limit"
                                     << ">= 5"
                                     << "5 requests in a row were allowed at a limit of 2";
        QTest::newRow("prunes after 60 ms") << "now - window"
                                            << "now - 60"
                                            << "Requests are forgotten too soon";
    }

    void wrongScriptFails()
    {
        QFETCH(QString, part);
        QFETCH(QString, replacement);
        QFETCH(QString, difference);
        LabRun run(must(findLab("atomic-limiter")));
        must(run.begin(std::nullopt, Force::No));
        must(run.perform(scriptStep,
                         {QString(run.lab().steps[scriptStep].script->solution).replace(part, replacement)}));
        VERIFY_CONTAINS(differencesAt(run, scriptStep), difference);
    }

    void brokenScriptLeavesTheLabUsable()
    {
        LabRun run(must(findLab("atomic-limiter")));
        must(run.begin(std::nullopt, Force::No));
        VERIFY_CONTAINS(errorOf(run.perform(scriptStep, {"if then"})).cause, "near 'then'");
        VERIFY_CONTAINS(errorOf(run.perform(scriptStep, {"while true do end"})).cause, "did not finish");
        must(run.perform(scriptStep, {run.lab().steps[scriptStep].script->solution}));
        QCOMPARE(differencesAt(run, scriptStep), QString());
    }

    void scriptsErrorNamesItsLine_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        QTest::newRow("syntax") << "if then"
                                << "near 'then'";
        QTest::newRow("arithmetic") << "return 1 + {}"
                                    << "arithmetic";
        QTest::newRow("global") << "return limit"
                                << "'limit'";
        QTest::newRow("command") << "redis.call('ZADD', KEYS[1], 'x', 'y')"
                                 << "not a valid float";
        QTest::newRow("unknown command") << "redis.call('ZNOTHING')"
                                         << "nknown";
    }

    void scriptsErrorNamesItsLine()
    {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        LabRun run(must(findLab("atomic-limiter")));
        must(run.begin(std::nullopt, Force::No));
        const QString text = errorOf(run.perform(scriptStep, {"-- one\n\n" + line})).cause;
        const LuaError error = luaErrorIn(text).value_or(LuaError());
        QVERIFY2(error.line == 3, qPrintable(text));
        VERIFY_CONTAINS(error.message, cause);
        QVERIFY2(!error.message.contains("user_script"), qPrintable(error.message));
    }

    void stepDoneByHandIsJudgedByTheServer()
    {
        TestServer server;
        const QByteArray key = "atlasmart:ch06:ratelimit:user7";
        LabRun run(must(findLab("limiter-mechanics")));
        must(run.begin(LabHost{server.adminLogin(), {.readOnly = false}}, Force::No));
        server.run("SET", key, "text");
        QVERIFY(!differencesAt(run, 0).isEmpty());

        must(run.rewindTo(1));
        server.run("ZREMRANGEBYSCORE", key, "-inf", 120);
        VERIFY_CONTAINS(differencesAt(run, 1), "found `req:c`, expected `req:b req:c`");

        must(run.rewindTo(1));
        QCOMPARE(server.members(key), (Names{"req:a", "req:b", "req:c"}));
        server.run("ZREM", key, "req:a");
        QCOMPARE(differencesAt(run, 1), QString());
        must(run.end());
        QCOMPARE(server.run("DBSIZE").integer, 0);
    }

    void capstoneNoticesAWriteToAnotherKey()
    {
        constexpr qsizetype cleanupStep = 6;
        LabRun run(must(findLab("capstone")));
        must(run.begin(std::nullopt, Force::No));
        must(run.rewindTo(cleanupStep));
        must(run.session().client.call(Command("SET", "atlasmart:ch06:cap:stray", 1)));
        must(run.perform(cleanupStep, {}));
        VERIFY_CONTAINS(differencesAt(run, cleanupStep), "cap:stray");

        must(run.rewindTo(cleanupStep));
        must(run.perform(cleanupStep, {}));
        QCOMPARE(differencesAt(run, cleanupStep), QString());
    }
};

SCORELINE_TEST(FirstLabChecksTest);
SCORELINE_TEST(SecondLabChecksTest);
SCORELINE_TEST(ThirdLabChecksTest);
SCORELINE_TEST(LabMistakesTest);

} // namespace scoreline

#include "lab_checks_test.moc"
