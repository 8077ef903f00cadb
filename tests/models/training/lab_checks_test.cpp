#include "models/base/async/waiting.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_verdict.h"
#include "tests/support/checks.h"
#include "tests/support/lab_rows.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"

namespace scoreline {

using namespace training;

namespace {

QStringList wrongAnswersTo(const LabQuestion& question)
{
    QStringList wrong = question.choices + QStringList{"77", ""};
    wrong.removeAll(question.answer);
    return wrong;
}

/// Each step fails before it is done, passes afterwards, and fails again with any wrong answer.
void checkLabOfRow()
{
    QFETCH(QString, name);
    LabRun run(must(findLab(name)));
    must(run.begin(std::nullopt, Force::No));
    for (qsizetype index = 0; index < run.lab().steps.size(); ++index) {
        const LabStep& step = run.lab().steps[index];
        const LabQuestion question = step.question.value_or(LabQuestion{.isPrediction = true});
        QVERIFY2(!step.checks.isEmpty() || !question.isPrediction,
                 qPrintable(step.title + " checks nothing"));
        run.enter(index);
        if (!step.checks.isEmpty()) {
            QVERIFY2(!must(checkStep(run, index, question.answer)).isPassed(),
                     qPrintable(step.title + " can be skipped"));
        }
        must(run.perform(index, step.script.value_or(LabScript()).solution));
        const LabVerdict verdict = must(checkStep(run, index, question.answer));
        QVERIFY2(verdict.isPassed(), qPrintable(step.title + ": " + verdict.differences.join(u' ')));
        QCOMPARE(verdict.remark.startsWith("Your prediction was correct."),
                 step.question && question.isPrediction);
        for (const QString& wrong : wrongAnswersTo(question)) {
            QCOMPARE(must(checkStep(run, index, wrong)).isPassed(), question.isPrediction);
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
        return must(checkStep(run, step, {})).differences.join(u' ');
    }

private slots:
    void wrongScriptFails_data()
    {
        QTest::addColumn<QString>("part");
        QTest::addColumn<QString>("replacement");
        QTest::addColumn<QString>("difference");
        QTest::newRow("off by one") << ">= limit"
                                    << "> limit"
                                    << "found `6`, expected `5`";
        QTest::newRow("fixed limit") << ">= limit"
                                     << ">= 5"
                                     << "5 requests in a row were allowed at a limit of 2";
        QTest::newRow("prunes after 60 ms") << "now - window"
                                            << "now - 60"
                                            << "Requests are forgotten too soon";
        QTest::newRow("no pruning") << "now - window"
                                    << "0"
                                    << "Prune before you count";
        QTest::newRow("no TTL") << "redis.call('PEXPIRE', key, window)"
                                << ""
                                << "found `-1`";
        QTest::newRow("records denied requests") << "return 0"
                                                 << "redis.call('ZADD', key, now, id) return 0"
                                                 << "Requests recorded: found `40`";
    }

    void wrongScriptFails()
    {
        QFETCH(QString, part);
        QFETCH(QString, replacement);
        QFETCH(QString, difference);
        LabRun run(must(findLab("atomic-limiter")));
        must(run.begin(std::nullopt, Force::No));
        must(run.perform(scriptStep,
                         QString(run.lab().steps[scriptStep].script->solution).replace(part, replacement)));
        VERIFY_CONTAINS(differencesAt(run, scriptStep), difference);
    }

    void brokenScriptLeavesTheLabUsable()
    {
        LabRun run(must(findLab("atomic-limiter")));
        must(run.begin(std::nullopt, Force::No));
        VERIFY_CONTAINS(errorOf(run.perform(scriptStep, "if then")).cause, "near 'then'");
        VERIFY_CONTAINS(errorOf(run.perform(scriptStep, "while true do end")).cause, "did not finish");
        must(run.perform(scriptStep, run.lab().steps[scriptStep].script->solution));
        QCOMPARE(differencesAt(run, scriptStep), QString());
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
        constexpr qsizetype cleanupStep = 5;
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
