#include "models/base/async/concurrent_task.h"
#include "models/limiters/testing/test_judge.h"
#include "models/limiters/testing/test_run.h"
#include "models/training/practice/script_server.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace limiters;
using namespace training;

/// `window test` against limiters that are right, and limiters with a planted fault.
class LimiterJudgeTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    static TestedRule fivePer(Duration window, std::optional<Algorithm> algorithm = {})
    {
        return must(TestedRule::make(5, window, {}, algorithm));
    }

    static QByteArray variant(const QByteArray& name)
    {
        return "local VARIANT = '" + name + "'\n" +
               must(readScriptFile(sourcePath("tests/fixtures/limiters/variants.lua")));
    }

    static QString faultsOf(const TestReport& report)
    {
        return mapped(report.checksWith(TestCheck::Outcome::Failed),
                      [](const TestCheck& check) { return faultId(check.fault); })
            .join(u' ');
    }

    /// All at once, because each mostly waits. One that a busy machine has kept from being judged runs again.
    static void expectFaults(const QList<std::pair<TestedLimiter, QString>>& cases, const TestedRule& rule)
    {
        QList<std::pair<TestedLimiter, QString>> open = cases;
        for (int round = 0; round < 4 && !open.isEmpty(); ++round) {
            std::vector<Task<TestReport>> tests;
            for (const auto& [limiter, faults] : std::as_const(open)) {
                tests.push_back(testLimiter(limiter, "api", rule));
            }
            QList<Result<TestReport>> reports = must(runTogether(std::move(tests)));
            open.removeIf([&](const auto& tested) {
                const TestReport report = must(reports.takeFirst());
                const QStringList named = faultsOf(report).split(u' ', Qt::SkipEmptyParts);
                if (named.join(u' ') != tested.second) {
                    qInfo() << "expected" << tested.second << "and found" << named;
                }
                return named.join(u' ') == tested.second;
            });
        }
        QCOMPARE(open.size(), 0);
    }

    TestedLimiter program(Session& session, const char* how, const TestedRule& rule)
    {
        const Login login = m_server.addUser("peer", "~* +@all", "peer-secret");
        const Program found = must(Program::find(
            {sourcePath("tests/peers/one_request.sh"), QString::number(login.endpoint.port), how}));
        return must(limiterOfProgram(session, found, rule, 1));
    }

    static Task<LimiterAnswer> delayed(TestedLimiter limiter, QByteArray subject, QByteArray id, int before,
                                       int after)
    {
        co_await sleepFor(std::chrono::milliseconds(before));
        const LimiterAnswer answer = co_await limiter.request(subject, id, {});
        co_await sleepFor(std::chrono::milliseconds(after));
        co_return answer;
    }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void eachPlantedFaultIsNamedAndNoOther()
    {
        const QList<std::pair<QByteArray, QString>> planted{
            {"one too many", "allows-too-many"},
            {"one too few", "allows-too-few"},
            {"course sample", "allows-too-many counts-denials"},
            {"adds denied", "counts-denials"},
            {"member is the second", "allows-too-many"},
            {"prunes after 60 ms", "window-too-short"},
            {"key expires early", "window-too-short"},
            {"window half again", "window-too-long"},
            {"window a thousand times", "window-too-long"},
            {"never prunes", "window-too-long"},
            {"no ttl", "no-ttl"},
            {"one key for all", "allows-too-few"},
            {"counter on the clock", "boundary-burst"},
            {"counter from the first request", "boundary-burst"},
            {"counter renews its ttl", "counts-denials"}};
        TestSession session(m_server.adminLogin());
        const TestedRule rule = fivePer(1s);
        expectFaults(mapped(planted,
                            [&](const auto& row) {
                                return std::pair(limiterOfScript(*session, variant(row.first), rule),
                                                 row.second);
                            }),
                     rule);
    }

    void offByOneIsExplained()
    {
        const TestReport report = must(testScript(variant("course sample"), "api", fivePer(1s)));
        VERIFY_CONTAINS(report.checks.first().message(),
                        "Request 6 was allowed at a limit of 5. The count is "
                        "probably taken before the add, and compared with <=.");
    }

    void separateCommandsRaceAndAScriptDoesNot()
    {
        TestSession session(m_server.adminLogin());
        const TestedRule rule = fivePer(2s);
        QCOMPARE(faultsOf(must(testLimiter(program(*session, "atomic", rule), "api", rule))), "");
        expectFaults({{program(*session, "separate", rule), "race"}}, rule);
    }

    /// The delays stand for a program's start-up on a machine of any speed and load.
    void rightLimiterHasNoFaultHoweverItIsDelayed()
    {
        TestSession session(m_server.adminLogin());
        QRandomGenerator random(7);
        std::vector<Task<TestReport>> tests;
        QStringList names;
        for (const char* name : {"right log", "right gcra", "right sliding counter", "counter on the clock",
                                 "counter from the first request"}) {
            for (const int maxDelay : {1, 3, 10, 20, 40, 60, 100, 150, 300}) {
                const bool isCounter = QByteArray(name).startsWith("counter");
                const TestedRule rule =
                    must(TestedRule::make(random.bounded(3, 9), Duration(1s), {},
                                          isCounter ? std::optional(Algorithm::FixedWindow) : std::nullopt));
                const TestedLimiter prompt = limiterOfScript(*session, variant(name), rule);
                const auto request = [prompt, maxDelay, &random](const QByteArray& subject,
                                                                 const QByteArray& id,
                                                                 const std::stop_token&) {
                    return delayed(prompt, subject, id, random.bounded(maxDelay), random.bounded(maxDelay));
                };
                tests.push_back(testLimiter({request, &*session}, "api", rule));
                names << QString("%1, limit %2, delay %3: ").arg(name).arg(rule.limit).arg(maxDelay);
            }
        }
        qint64 judged = 0;
        for (const Result<TestReport>& report : must(runTogether(std::move(tests)))) {
            const QList<TestCheck> faults = must(report).checksWith(TestCheck::Outcome::Failed);
            const QString name = names.takeFirst();
            QVERIFY2(faults.isEmpty(), qPrintable(name + faults.value(0).message()));
            judged += report->checksWith(TestCheck::Outcome::Passed).size();
        }
        QVERIFY(judged > 100);
    }

    void bucketIsKnownThoughEachRetryComesJustAsItRefills()
    {
        ScenarioRun inTurn{.scenario = Scenario::Limit, .subject = "a"};
        ScenarioRun retries{.scenario = Scenario::Retries, .subject = "b", .prepared = 5};
        for (int request = 0; request < 5; ++request) {
            inTurn.requests.append({100, 101, true});
            retries.requests.append({1025, 1026, true});
        }
        inTurn.requests.append({101, 102, false});
        for (int retry = 1; retry < 15; ++retry) {
            retries.requests.append({1026 + retry * 100.0, 1027 + retry * 100.0, retry % 2 == 0});
        }
        ScenarioRun boundary{.scenario = Scenario::Boundary, .subject = "c", .prepared = 5};
        boundary.requests << TestRequest{1025, 1026, true} << QList<TestRequest>(4, {1900, 1901, true})
                          << TestRequest{2086, 2087, true} << TestRequest{2087, 2088, false};
        const TestReport report =
            judgeTest({.rule = fivePer(1s), .firstBoundary = 1000, .runs = {inTurn, retries, boundary}});
        VERIFY_CONTAINS(report.checks.at(static_cast<qsizetype>(LimiterFault::BoundaryBurst)).seen,
                        "still counted");
        QCOMPARE(faultsOf(report), "");
        QCOMPARE(report.algorithm, Algorithm::TokenBucket);
    }

    void programThatIsTooSlowIsReportedAsThat()
    {
        TestSession session(m_server.adminLogin());
        const TestedRule rule = fivePer(200ms);
        const TestedLimiter slow =
            must(limiterOfProgram(*session, must(Program::find({"sleep", "0.15"})), rule, 1));
        const TestReport report = must(testLimiter(slow, "api", rule));
        QVERIFY(report.isPassed());
        VERIFY_CONTAINS(report.headline(), "could not be judged");
        VERIFY_CONTAINS(report.checks.first().seen, "too long to judge this in a window of 200 ms");
    }

    void brokenLimiterEndsTheTestWithItsError()
    {
        TestSession session(m_server.adminLogin());
        const TestedRule rule = fivePer(1s);
        const Program broken =
            must(Program::find({"sh", "-c", "echo redis://u:hunter2@db refused >&2; exit 7"}));
        const Error error =
            errorOf(testLimiter(must(limiterOfProgram(*session, broken, rule, 1)), "api", rule));
        VERIFY_CONTAINS(error.message(), "exit status 7");
        QVERIFY(!error.message().contains("hunter2"));
        VERIFY_CONTAINS(errorOf(testScript("return 'yes'", "api", rule)).message(),
                        "The script returned yes.");
        VERIFY_CONTAINS(errorOf(testScript("retrun 1", "api", rule)).message(), "The script failed:");
    }

    void stopEndsItAtOnceAndPassesNothingThatDidNotRun()
    {
        TestSession session(m_server.adminLogin());
        const TestedRule rule = fivePer(1h);
        std::stop_source stop;
        const ProgressControl control{stop.get_token(), [&stop](const Progress& progress) {
                                          if (progress.done == 10) {
                                              stop.request_stop();
                                          }
                                      }};
        const TestReport report =
            must(testLimiter(limiterOfScript(*session, variant("right log"), rule), "api", rule, control));
        QVERIFY(report.record.wasStopped);
        QVERIFY(report.checksWith(TestCheck::Outcome::NotJudged).size() >= 5);
    }
};

SCORELINE_TEST(LimiterJudgeTest);

} // namespace scoreline

#include "limiter_judge_test.moc"
