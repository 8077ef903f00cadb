#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "models/base/platform/platform.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_verdict.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace training;

namespace {

QString serverName(LabServerKind kind)
{
    return QStringList{"any", "own", "cluster"}.at(static_cast<qsizetype>(kind));
}

Task<Outcome> list(Invocation& /*call*/)
{
    QJsonArray labs;
    QList<QStringList> rows;
    for (const Lab& lab : builtInLabs()) {
        labs.append(QJsonObject{{"name", lab.name},
                                {"title", lab.title},
                                {"summary", lab.summary},
                                {"steps", lab.steps.size()},
                                {"server", serverName(lab.server)}});
        rows.append({lab.name, QString::number(lab.steps.size()), serverName(lab.server), lab.title});
    }
    co_return Outcome{{{"labs", labs}},
                      tableText({tr("Name"), tr(">Steps"), tr("Server"), tr("Title")}, rows)};
}

/// Runs each step with the author's solution and answer, and stops at the first that fails.
Task<bool> doSteps(LabRun& run, bool prints, QJsonArray* steps)
{
    QStringList output;
    const auto addOutput = [&output, prints](QString text) {
        output.append(text);
        if (prints && !text.isEmpty()) {
            print("   " + text.replace(u'\n', "\n   ") + u'\n');
        }
    };
    const QObject listener;
    QObject::connect(&run, &LabRun::outputAdded, &listener, addOutput);
    for (qsizetype index = 0; index < run.lab().steps.size(); ++index) {
        const LabStep& step = run.lab().steps[index];
        if (prints) {
            print(QStringLiteral("\n%1. %2\n").arg(QString::number(index + 1), step.title));
        }
        output.clear();
        run.enter(index);
        const QString script = step.script ? step.script->solution : QString();
        const QString answer = step.question ? step.question->answer : QString();
        co_await run.perform(index, script);
        const LabVerdict verdict = co_await checkStep(run, index, answer);
        steps->append(QJsonObject{{"title", step.title},
                                  {"passed", verdict.isPassed()},
                                  {"output", QJsonArray::fromStringList(output)},
                                  {"differences", QJsonArray::fromStringList(verdict.differences)}});
        addOutput(step.question ? step.question->text + u' ' + answer : QString());
        addOutput(verdict.isPassed() ? tr("Passed. %1").arg(verdict.remark).trimmed()
                                     : tr("Failed. %1").arg(verdict.differences.join(u'\n')));
        if (!verdict.isPassed()) {
            co_return false;
        }
    }
    co_return true;
}

/// Ctrl+C cancels the work instead of exiting, so that the keys can still be removed.
Task<bool> untilInterrupted(Task<bool> work)
{
    const Completion<bool> ended;
    QObject context;
    onInterrupt(&context, [ended] { ended.resolve(fail(ErrorKind::Stopped, tr("The lab was stopped."))); });
    TaskSlot slot;
    slot.start(std::move(work), [ended](const Result<bool>& passed) { ended.resolve(passed); });
    co_return co_await ended;
}

Task<Outcome> runLab(Invocation& call)
{
    const Lab lab = co_await findLab(call.arguments.text("NAME"));
    std::optional<LabHost> host;
    if (call.isServerNamed) {
        host = LabHost{call.session.client.login(), call.session.client.policy()};
    }
    if (host && lab.server != LabServerKind::Any) {
        printProblem(tr("This lab starts a server of its own. It does not use %1.")
                         .arg(host->login.endpoint.address()));
    }
    LabRun run(lab);
    QJsonArray steps;
    Result<bool> passed = (co_await attempt(run.begin(host, call.force()))).map([](Done) { return false; });
    if (passed) {
        if (!call.wantsJson()) {
            print(lab.title + u'\n');
        }
        passed = co_await attempt(untilInterrupted(doSteps(run, !call.wantsJson(), &steps)));
    }
    const Result<Done> ended = co_await attempt(run.end());

    Outcome outcome{{{"name", lab.name},
                     {"passed", passed.value_or(false)},
                     {"steps", steps},
                     {"own_server", run.ownServer() != nullptr}}};
    if (!passed || !ended) {
        outcome.problem = passed ? ended.error() : passed.error();
        outcome.status = exitStatusOf(*outcome.problem);
    } else {
        outcome.text = *passed ? tr("\nThe lab passed. Its keys were removed.\n")
                               : tr("\nThe lab failed. Its keys were removed.\n");
        outcome.status = *passed ? ExitStatus::Done : ExitStatus::AnswerIsNo;
    }
    if (!ended) {
        printProblem(tr("The lab's keys may be left on the server. Its next run removes them."));
    }
    co_return outcome;
}

} // namespace

QList<CliCommand> labCommands()
{
    return {
        {{"lab list", tr("List the built-in labs"), {}}, list},
        {{"lab run",
          tr("Run a lab's steps and checks on the given server, or on a practice server"),
          {{"NAME", {}, tr("A built-in lab, or a lab file that ends in .json"), Parameter::Kind::Required}}},
         runLab}};
}

} // namespace scoreline::app
