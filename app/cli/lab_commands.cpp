#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "models/base/platform/platform.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/training/labs/class_progress.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_folder.h"
#include "models/training/labs/lab_verdict.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace training;

namespace {

QString serverName(LabServerKind kind)
{
    return QStringList{"any", "own", "cluster"}.at(static_cast<qsizetype>(kind));
}

Task<Outcome> list(Invocation& call)
{
    const LabFolder folder = call.arguments.has("FOLDER") ? readLabFolder(call.arguments.text("FOLDER"))
                                                          : LabFolder{builtInLabs()};
    for (const Error& problem : folder.problems) {
        printProblem(problem.message());
    }
    QJsonArray labs;
    QList<QStringList> rows;
    for (const Lab& lab : folder.labs) {
        labs.append(QJsonObject{{"name", lab.name},
                                {"title", lab.title},
                                {"summary", lab.summary},
                                {"steps", lab.steps.size()},
                                {"server", serverName(lab.server)}});
        rows.append({lab.name, QString::number(lab.steps.size()), serverName(lab.server), lab.title});
    }
    co_return Outcome{{{"labs", labs}},
                      tableText({tr("Name"), tr(">Steps"), tr("Server"), tr("Title")}, rows),
                      folder.problems.isEmpty() ? ExitStatus::Done : exitStatusOf(folder.problems.first())};
}

Task<Outcome> showClass(Invocation& call)
{
    const ClassProgress progress = co_await readClassFolder(call.arguments.text("FOLDER"));
    for (const Error& problem : progress.problems) {
        printProblem(problem.message());
    }
    if (call.arguments.has("--output")) {
        co_await replaceFile(call.arguments.text("--output"), progress.csv());
    }
    QJsonArray students;
    QList<QStringList> rows;
    for (const StudentProgress& student : progress.students) {
        QStringList finished = student.labs.keys();
        finished.removeIf([&](const QString& id) { return !student.labs[id].isFinished; });
        students.append(
            QJsonObject{{"name", student.name}, {"finished", QJsonArray::fromStringList(finished)}});
        rows.append({student.name, countText(finished.size())});
    }
    QJsonArray steps;
    QList<QStringList> stepRows;
    for (const HardStep& step : progress.hardSteps) {
        steps.append(QJsonObject{{"lab", step.lab},
                                 {"step", step.number},
                                 {"title", step.title},
                                 {"stopped_here", QJsonArray::fromStringList(step.stoppedHere)},
                                 {"wrong_tries", step.wrongTries},
                                 {"hints", step.hints},
                                 {"solutions", step.solutions}});
        stepRows.append({step.lab, countText(step.number), countText(step.wrongTries), countText(step.hints),
                         countText(step.solutions), step.stoppedHere.join(", ")});
    }
    co_return Outcome{{{"students", students}, {"hard_steps", steps}},
                      progress.summary() + "\n\n" + tableText({tr("Student"), tr(">Labs done")}, rows) +
                          u'\n' +
                          tableText({tr("Lab"), tr(">Step"), tr(">Wrong tries"), tr(">Hints"),
                                     tr(">Solutions"), tr("Stopped here")},
                                    stepRows)};
}

/// Runs each step with the author's solution and answer, and stops at the first that fails.
Task<bool> doSteps(LabRun& run, std::optional<Program> program, bool prints, QJsonArray* steps)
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
        co_await run.prepare(index);
        if (step.program && !program) {
            addOutput(tr("Skipped. It tests your own program: name that after --."));
            steps->append(QJsonObject{{"title", step.title},
                                      {"passed", false},
                                      {"skipped", true},
                                      {"output", QJsonArray()},
                                      {"differences", QJsonArray()}});
            continue;
        }
        const StudentWork work{step.script.value_or(LabScript()).solution, program};
        co_await run.perform(index, work);
        LabAttempt author;
        author.answer = co_await authorsAnswer(run, index);
        const LabVerdict verdict = co_await checkStep(run, index, author);
        const QStringList differences = verdict.mistake.isEmpty()
                                            ? verdict.differences
                                            : QStringList{verdict.mistake} + verdict.differences;
        steps->append(QJsonObject{{"title", step.title},
                                  {"passed", verdict.isPassed()},
                                  {"output", QJsonArray::fromStringList(output)},
                                  {"differences", QJsonArray::fromStringList(differences)}});
        addOutput(step.question ? step.question->text + u' ' + author.answer : QString());
        addOutput(verdict.isPassed()
                      ? tr("Passed. %1 %2").arg(verdict.prediction, verdict.lesson).simplified()
                      : tr("Failed. %1").arg(differences.join(u'\n')));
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
    std::optional<Program> program;
    if (call.arguments.has("PROGRAM")) {
        program = co_await Program::find(call.arguments.allText("PROGRAM"));
    }
    const bool testsProgram =
        std::ranges::any_of(lab.steps, [](const LabStep& step) { return step.program.has_value(); });
    if (program && !testsProgram) {
        co_return fail(ErrorKind::BadInput, tr("This lab tests no program of yours."),
                       tr("Run it without one."));
    }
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
        passed = co_await attempt(untilInterrupted(doSteps(run, program, !call.wantsJson(), &steps)));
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
        const QString pass =
            testsProgram && !program ? tr("The tests of your program were skipped.") : tr("The lab passed.");
        outcome.text = tr("\n%1 Its keys were removed.\n").arg(*passed ? pass : tr("The lab failed."));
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
        {{"lab list",
          tr("List the labs"),
          {{"FOLDER", {}, tr("A folder of lab files to check and list, in place of the built-in ones")}}},
         list},
        {{"lab class",
          tr("Show who has finished what, and where people got stuck"),
          {{"FOLDER", {}, tr("A folder of the students' progress files"), Parameter::Kind::Required},
           {"--output", "FILE", tr("Also write a row for each student and lab, as CSV")}}},
         showClass},
        {{"lab run",
          tr("Run a lab's steps and checks on the given server, or on a practice server"),
          {{"NAME", {}, tr("A built-in lab, or a lab file that ends in .json"), Parameter::Kind::Required},
           {"PROGRAM",
            {},
            tr("After --: your own program, for a lab that tests one"),
            Parameter::Kind::Repeated}}},
         runLab}};
}

} // namespace scoreline::app
