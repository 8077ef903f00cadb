#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"
#include "models/training/practice/script_server.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace limiters;

namespace {

using CheckOutcome = TestCheck::Outcome;

QJsonArray checksJson(const QList<TestCheck>& checks)
{
    return mappedTo<QJsonArray>(checks, [](const TestCheck& check) {
        return QJsonObject{{"id", faultId(check.fault)}, {"message", check.message()}};
    });
}

QJsonObject scenarioJson(const ScenarioRun& run)
{
    const QJsonArray requests = mappedTo<QJsonArray>(run.requests, [](const TestRequest& request) {
        return QJsonObject{{"start_ms", request.start},
                           {"end_ms", request.end},
                           {"allowed", request.allowed},
                           {"expected", request.expected == Expected::Either
                                            ? QJsonValue()
                                            : QJsonValue(request.expected == Expected::Allowed)}};
    });
    QJsonObject json{{"name", scenarioName(run.scenario)}, {"requests", requests}};
    putBytes(json, "subject", run.subject);
    return json;
}

Outcome testOutcome(const TestReport& report)
{
    const QList<TestCheck> notJudged = report.checksWith(CheckOutcome::NotJudged);
    Outcome outcome{{{"passed", report.isPassed() && !report.record.wasStopped},
                     {"complete", notJudged.isEmpty()},
                     {"algorithm", algorithmName(report.algorithm)},
                     {"faults", checksJson(report.checksWith(CheckOutcome::Failed))},
                     {"not_judged", checksJson(notJudged)},
                     {"notes", QJsonArray::fromStringList(report.notes)},
                     {"scenarios", mappedTo<QJsonArray>(report.record.runs, scenarioJson)}}};
    for (const auto& [which, symbol] : {std::pair{CheckOutcome::Passed, "✓"},
                                        {CheckOutcome::NotJudged, "?"},
                                        {CheckOutcome::Failed, "✕"}}) {
        for (const TestCheck& check : report.checksWith(which)) {
            const QString title = which == CheckOutcome::Failed
                                      ? check.title() + " (" + faultId(check.fault) + u')'
                                      : check.title();
            outcome.text +=
                QString(symbol) + u' ' + displayText((title + ": " + check.message()).toUtf8()) + u'\n';
        }
    }
    outcome.text += (report.notes + QStringList{report.headline()}).join(u'\n') + u'\n';
    outcome.status = report.isPassed() ? ExitStatus::Done : ExitStatus::AnswerIsNo;
    outcome.applyEnding({.stopped = report.record.wasStopped});
    return outcome;
}

Task<TestReport> testProgram(Invocation& call, TestedRule rule, ProgressControl control)
{
    const qint64 deniedStatus = co_await call.arguments.number("--denied-status", 1);
    const Program program = co_await Program::find(call.arguments.allText("PROGRAM"));
    const TestedLimiter limiter = co_await limiterOfProgram(call.session, program, rule, deniedStatus);
    // Without a server, only the TTLs cannot be judged.
    co_await attempt(call.connect());
    co_return co_await testLimiter(limiter, call.arguments.bytes("KEY"), rule, control);
}

Task<Outcome> testCommand(Invocation& call)
{
    if (call.arguments.has("--script") == call.arguments.has("PROGRAM")) {
        co_return fail(ErrorKind::BadInput, tr("It is not clear what to test."),
                       tr("Give either --script FILE, or a program after --."));
    }
    co_await applyRuleOptions(call);
    const Pattern pattern = call.session.patterns.lookUp(call.arguments.bytes("KEY"));
    co_await checkRuleIsGiven(pattern);
    const TestedRule rule =
        co_await TestedRule::make(*pattern.limit, *pattern.window, pattern.burst, pattern.algorithm);
    ProgressLine progress;
    const ProgressControl control = progress.control();
    if (!call.arguments.has("--script")) {
        const TestReport report = co_await testProgram(call, rule, control);
        co_return testOutcome(report);
    }
    const QByteArray source = co_await readScriptFile(call.arguments.text("--script"));
    const TestReport report =
        co_await training::testScript(source, call.arguments.bytes("KEY"), rule, control);
    co_return testOutcome(report);
}

} // namespace

CliCommand windowTestCommand()
{
    using Kind = Parameter::Kind;
    const QList<Parameter> own{
        {"KEY", {}, tr("The start of the subjects' names"), Kind::Required},
        {"PROGRAM",
         {},
         tr("After --: a program that makes one request for the subject SCORELINE_KEY, or {{key}} in its "
            "arguments. Exit status 0 means allowed"),
         Kind::Repeated},
        {"--script", "FILE",
         tr("A Lua script that gets the subject as KEYS[1], and the limit, the window in ms and an id as "
            "ARGV. It returns 1 or 0, on a server of its own")},
        {"--denied-status", "N", tr("The program's exit status for a denied request (default 1)")}};
    return {{"window test", tr("Run scenarios against a limiter, and name its faults"),
             own + anyKindParameters()},
            testCommand};
}

} // namespace scoreline::app
