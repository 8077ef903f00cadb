#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/actions/job_action_run.h"
#include "models/queues/actions/job_undo.h"
#include "models/queues/actions/queue_actions.h"
#include "models/queues/job_source_factory.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace queues;

namespace {

QJsonObject actionJson(const JobActionPlan& plan, const JobActionReport& report, bool isApplied)
{
    const JobActionCounts& counts = isApplied ? report.counts : plan.expected;
    QJsonObject json{{"applied", isApplied},
                     {"selected", plan.selected()},
                     {"changed", report.counts.changed},
                     {"skipped", counts.skipped},
                     {"commands", QJsonArray::fromStringList(isApplied ? report.commands : plan.commands)},
                     {"warnings", QJsonArray::fromStringList(plan.cautions)}};
    if (isUndoable(plan.action)) {
        json["undo_id"] = orNull(report.undoId);
        json["children"] = counts.children;
    }
    return json;
}

QString planText(const JobActionPlan& plan)
{
    QStringList lines{plan.summary() + (plan.firstIds.isEmpty() ? "." : ": " + plan.idsText() + u'.')};
    lines << plan.effects;
    if (!plan.commands.isEmpty()) {
        lines << tr("For the first job:") << "  " + plan.commands.join("\n  ");
    }
    return (lines + plan.consequences() + plan.cautions).join(u'\n') + u'\n';
}

Task<Outcome> previewOrRun(Invocation& call, JobActionPlan plan, bool applies, ProgressControl control)
{
    if (!applies) {
        const QString advice = call.arguments.has("--preview")
                                   ? tr("This was a preview. Leave out --preview to do it.\n")
                                   : tr("This was a preview. Add --apply to do it.\n");
        co_return Outcome{actionJson(plan, {}, false), planText(plan) + advice};
    }
    UndoJournal journal = call.openJournal();
    const JobActionReport report = co_await runJobAction(call.session, journal, plan, call.force(), control);
    Outcome outcome{actionJson(plan, report, true), (QStringList{report.text()} + plan.cautions).join(u' ')};
    if (report.undoId) {
        outcome.text += tr(" To undo it: undo %1 --apply").arg(*report.undoId);
    }
    outcome.text += u'\n';
    outcome.applyEnding(report.ending);
    co_return outcome;
}

Task<Outcome> actOnOne(Invocation& call, std::shared_ptr<JobSource> source, JobAction action, bool applies)
{
    const QByteArray id = call.arguments.bytes("ID");
    const Job job = co_await source->readJob(id);
    const QList<Job> alone{job};
    const SelectedJobs selection = co_await selectionOf(source, alone);
    const JobActionPlan plan =
        co_await planJobAction(call.session, action, selection, call.arguments.bytes("--consumer"));
    const bool isPossible = plan.expected.changed > 0;
    const QString refusal = (plan.expected.skipTexts() << job.why).join(u' ');
    if (!isPossible && action == JobAction::RunNow) {
        co_return fail(ErrorKind::BadInput,
                       tr("Scoreline cannot make the job %1 run now. %2").arg(previewText(id), refusal));
    }
    const ProgressControl unwatched;
    Outcome outcome = co_await previewOrRun(call, plan, applies && isPossible, unwatched);
    const Result<Job> after = co_await attempt(source->readJob(id));
    const bool isAccepted = isPossible && (!applies || outcome.json["changed"] == 1);
    outcome.json["accepted"] = isAccepted;
    outcome.json["state"] = after ? QJsonValue(jobStateName(after->state)) : QJsonValue();
    if (!isPossible) {
        outcome.text =
            tr("Nothing changed. %1 is %2. %3\n").arg(previewText(id), jobStateName(job.state), refusal);
    }
    outcome.status = isAccepted || outcome.problem ? outcome.status : ExitStatus::AnswerIsNo;
    co_return outcome;
}

Result<Done> checkSelection(const Arguments& arguments)
{
    const bool hasFilter = std::ranges::any_of(
        jobFilterParameters(), [&](const Parameter& each) { return arguments.has(each.name); });
    if (hasFilter == arguments.has("ID")) {
        return fail(ErrorKind::BadInput,
                    hasFilter ? tr("A job's id and a filter were both given.") : tr("No job was named."),
                    tr("Give an id, or a filter such as --error TEXT or --all."));
    }
    if (arguments.has("--preview") && arguments.has("--apply")) {
        return fail(ErrorKind::BadInput, tr("--preview and --apply were both given."),
                    tr("Give one of them."));
    }
    return Done{};
}

template <JobAction action>
Task<Outcome> act(Invocation& call)
{
    co_await checkSelection(call.arguments);
    const JobFilter filter = co_await jobFilterFrom(call.arguments);
    const KeyFacts queue = co_await call.openQueue();
    const std::shared_ptr<JobSource> source = jobSourceFor(call.session, queue);
    constexpr bool isMove = action == JobAction::Retry || action == JobAction::RunNow;
    if (call.arguments.has("ID")) {
        const bool isOwn = source->libraryTitle().isEmpty();
        const bool hasActions =
            std::ranges::any_of(source->lanes(), [](const JobLane& lane) { return !lane.actions.isEmpty(); });
        if (isMove && (isOwn || (!hasActions && action == JobAction::Retry))) {
            co_return co_await changeOwnJob(call, queue, action);
        }
        co_return co_await actOnOne(
            call, source, action, isMove ? !call.arguments.has("--preview") : call.arguments.has("--apply"));
    }
    ProgressLine progress;
    const ProgressControl control = progress.control();
    const QList<std::shared_ptr<JobSource>> sources{source};
    const SelectedJobs selection = co_await selectJobs(call.session, sources, filter, action, control);
    const JobActionPlan plan =
        co_await planJobAction(call.session, action, selection, call.arguments.bytes("--consumer"), control);
    co_return co_await previewOrRun(call, plan, call.arguments.has("--apply"), control);
}

template <bool pauses>
Task<Outcome> pauseOrResume(Invocation& call)
{
    const KeyFacts queue = co_await call.openQueue();
    const std::shared_ptr<JobSource> source = jobSourceFor(call.session, queue);
    const QStringList commands = co_await setPaused(call.session, source, pauses, call.force());
    co_return Outcome{{{"paused", pauses}, {"commands", QJsonArray::fromStringList(commands)}},
                      pauseText(source->address(), pauses) + u'\n'};
}

} // namespace

Task<Outcome> undoJobChange(Invocation& call, UndoJournal& journal, RecordedChange change)
{
    const JobUndoPlan plan = co_await planJobUndo(call.session, journal, change);
    const bool applies = call.arguments.has("--apply");
    JobUndoReport report{.restored = plan.jobs};
    QStringList lines{tr("Undo \"%1\", in %2.").arg(change.summary, previewText(change.key))};
    if (applies) {
        ProgressLine progress;
        const ProgressControl control = progress.control();
        report = co_await runJobUndo(call.session, journal, plan, call.force(), control);
        lines << report.text();
    } else {
        lines << plan.warnings << plan.text() << tr("This was a preview. Add --apply to make the change.");
    }
    Outcome outcome{{{"applied", applies},
                     {"added", report.restored},
                     {"updated", 0},
                     {"removed", 0},
                     {"skipped", report.skipped},
                     {"gone", 0},
                     {"undo_id", QJsonValue()}},
                    lines.join(u'\n') + u'\n'};
    if (applies) {
        outcome.json["changed"] = report.restored > 0;
    } else {
        outcome.json["undoable"] = false;
        outcome.json["warnings"] = QJsonArray::fromStringList(plan.warnings);
    }
    outcome.applyEnding(report.ending);
    co_return outcome;
}

QList<CliCommand> jobActionCommands()
{
    const QList<Parameter> jobs =
        QList<Parameter>{queueParameter(), {"ID", {}, tr("One job's id, in place of a filter")}} +
        jobFilterParameters() + QList<Parameter>{applyParameter()};
    const QList<Parameter> preview{{"--preview",
                                    {},
                                    tr("With an id on a library's queue, only show the commands"),
                                    Parameter::Kind::Flag}};
    const QList<Parameter> group{groupParameter()};
    const QList<Parameter> consumer{
        {"--consumer", "NAME", tr("The consumer that gets them"), Parameter::Kind::Required}};
    return {
        {{"job retry", tr("Run failed jobs again. A filter only previews without --apply"), jobs + preview},
         act<JobAction::Retry>},
        {{"job promote", tr("Run delayed jobs now. A filter only previews without --apply"), jobs + preview},
         act<JobAction::RunNow>},
        {{"job remove", tr("Remove jobs with all their keys. Only previews without --apply"), jobs},
         act<JobAction::Remove>},
        {{"job ack", tr("Acknowledge a stream's pending entries. Only previews without --apply"),
          jobs + group},
         act<JobAction::Acknowledge>},
        {{"job reassign",
          tr("Claim a stream's pending entries for another consumer. Only previews without --apply"),
          jobs + group + consumer},
         act<JobAction::Claim>},
        {{"job pause", tr("Keep a queue's workers from taking jobs"), {queueParameter()}},
         pauseOrResume<true>},
        {{"job resume", tr("Let a paused queue's workers take jobs again"), {queueParameter()}},
         pauseOrResume<false>}};
}

} // namespace scoreline::app
