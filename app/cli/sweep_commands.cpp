#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/retention_commands.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/history/sample_store.h"
#include "models/indexes/archive/archive_file.h"
#include "models/indexes/retention/sweep_repeat.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace history;
using namespace indexes;

namespace {

struct SweepRequest {
    SweepAction action = SweepAction::RemoveFromIndex;
    Moment cutoff;
    qint64 rate = 0;
    SweepSchedule schedule;
};

Result<SweepAction> parseAction(const QString& name)
{
    static const QHash<QString, SweepAction> actions{{"delete", SweepAction::Delete},
                                                     {"archive", SweepAction::Archive},
                                                     {"unlist", SweepAction::RemoveFromIndex}};
    if (actions.contains(name)) {
        return actions[name];
    }
    return fail(
        ErrorKind::BadInput, tr("\"%1\" is not an action.").arg(previewText(name.toUtf8())),
        tr("Use delete or archive, or unlist to remove members from the index and keep their records."));
}

Result<Done> checkArchiveOption(const Arguments& arguments, SweepAction action)
{
    if (action != SweepAction::Archive && arguments.has("--archive")) {
        return fail(ErrorKind::BadInput, tr("--archive was given, but this action does not archive."),
                    tr("Use --action archive, or leave out --archive."));
    }
    if (action == SweepAction::Archive && !arguments.has("--archive") && arguments.has("--apply")) {
        return fail(ErrorKind::BadInput, tr("No archive file was given."), tr("Give --archive FILE."));
    }
    return arguments.has("--archive") ? checkArchiveTarget(arguments.text("--archive")) : Done{};
}

Task<SweepRequest> readRequest(Arguments arguments)
{
    SweepRequest request;
    request.action = *co_await arguments.parsed("--action", parseAction);
    request.cutoff = co_await arguments.moment("--cutoff", request.cutoff);
    request.rate = co_await rateFrom(arguments);
    request.schedule.every = co_await arguments.parsed("--every", parseRepeatInterval);
    request.schedule.maxRuns = co_await arguments.number("--count", request.schedule.maxRuns);
    if (request.schedule.maxRuns < 1 || (arguments.has("--count") && !request.schedule.every)) {
        co_return fail(ErrorKind::BadInput, tr("--count is the number of runs with --every."),
                       tr("Give both, with a count of 1 or more."));
    }
    co_await checkArchiveOption(arguments, request.action);
    co_return request;
}

QJsonObject reportJson(const SweepPlan& plan, const SweepReport& report, bool applied)
{
    return {{"applied", applied},
            {"cutoff", scoreJson(plan.cutoff)},
            {"cutoff_time", timeJson(plan.facts.timeOf(plan.cutoff))},
            {"selected", report.selected},
            {"unlisted", report.removed},
            {"records_deleted", report.recordsDeleted},
            {"archived", report.archived},
            {"skipped", report.skipped},
            {"changed", report.changed},
            {"too_large", report.tooLarge},
            {"unsupported", report.unsupported},
            {"put_back", report.putBack},
            {"raced", report.raced},
            {"unknown", report.unknown},
            {"atomic", !plan.crossesSlots && !report.crossedSlots},
            {"warnings", QJsonArray::fromStringList(plan.warnings)}};
}

/// The value of "fate" in JSON.
QString fateName(SweepOutcome outcome)
{
    return QStringList{"unlist",
                       "unlist; the record stays",
                       "delete, then unlist",
                       "archive, delete, verify, unlist",
                       "keep",
                       "keep: cannot be archived",
                       "keep: cannot be copied",
                       "keep, if over " + byteSizeText(maxArchivedRecordBytes)}
        .at(static_cast<qsizetype>(outcome));
}

QString warningsText(const SweepPlan& plan)
{
    QString text;
    for (const QString& warning : plan.warnings) {
        text += tr("Warning: %1\n").arg(warning);
    }
    return text;
}

QString consequencesText(const SweepPlan& plan)
{
    QString text;
    if (const std::optional<qint64> bytes = plan.bytesFreed()) {
        text += tr("It frees about %1.\n").arg(byteSizeText(*bytes));
    }
    text += tr("It needs the ACL rules %1.\n").arg(plan.rulesNeeded());
    if (plan.crossesSlots) {
        text += plan.slotsText() + u'\n';
    }
    return text + warningsText(plan) +
           tr("This was a preview. Add %1 to sweep.\n")
               .arg(plan.warnings.isEmpty() ? "--apply" : "--apply --force");
}

Outcome previewOutcome(const SweepPlan& plan)
{
    const qint64 unknown = plan.deletes() ? plan.sampledWith(Presence::Unknown) : 0;
    Outcome outcome{reportJson(plan, {.selected = plan.selected, .unknown = unknown}, false)};
    outcome.json["bytes_freed"] = orNull(plan.bytesFreed());
    outcome.json["needs"] = plan.rulesNeeded();
    outcome.text =
        tr("%1 at or before %2.\n")
            .arg(countText(plan.selected, tr("%1 member has expired"), tr("%1 members have expired")),
                 plan.facts.codec.pointText(plan.cutoff));
    if (plan.deletes()) {
        outcome.text += tr("The records are stored in %1.\n").arg(plan.facts.pattern.records->recordsText());
    }
    QJsonArray sample;
    QList<QStringList> rows;
    for (const SweepRow& row : plan.sample.mid(0, previewRows)) {
        QJsonObject entry{{"score", scoreJson(row.member.score)}, {"fate", fateName(plan.outcomeOf(row))}};
        putBytes(entry, "member", row.member.name);
        sample.append(entry);
        rows.append({previewText(row.member.name, 60), plan.facts.codec.pointText(row.member.score),
                     plan.recordText(row), plan.outcomeTextOf(row)});
    }
    outcome.json["sample"] = sample;
    if (!rows.isEmpty()) {
        outcome.text += tableText({tr("Member"), tr("Expired"), tr("Record"), tr("What will happen")}, rows) +
                        consequencesText(plan);
    } else {
        outcome.text += warningsText(plan);
    }
    return outcome;
}

Task<Done> reportRun(Invocation& call, bool isScheduled, ScheduledRun run)
{
    if (!run.report && run.number == 1) {
        co_return fail(run.report.error());
    }
    if (run.report) {
        const Mark mark = markOf(call.session, *run.report);
        co_await markHistory(call.session, run.plan.facts.key, mark);
        if (run.report->removed + run.report->recordsDeleted > 0) {
            co_await call.logWithoutUndo(run.plan.facts.key, tr("Sweep"));
        }
        if (isScheduled && !call.wantsJson()) {
            print(isoText(call.session.clock.runningTime()) + "  " + run.report->summary() + u'\n');
        }
    }
    if (const std::optional<Error> problem = run.total.ending.problem(); problem && run.repeats) {
        printProblem(tr("This run did not finish. The next will try again. %1").arg(problem->cause));
    }
    co_return Done{};
}

Task<Outcome> sweep(Invocation& call)
{
    const SweepRequest request = co_await readRequest(call.arguments);
    const KeyFacts facts = co_await call.openKey();
    SweepPlan plan = co_await previewSweep(call.session, facts, request.action, request.cutoff);
    plan.archivePath = call.arguments.text("--archive");
    if (request.schedule.every) {
        co_await checkCanRepeat(plan);
    }
    if (!call.arguments.has("--apply")) {
        Outcome preview = previewOutcome(plan);
        preview.text += request.schedule.every ? repeatedCutoffText(plan) + u'\n' : QString();
        co_return preview;
    }

    ProgressLine progress;
    const ProgressControl control = throttled(progress.control(), request.rate);
    const bool isScheduled = request.schedule.every.has_value();
    const std::function<Task<Done>(ScheduledRun)> afterRun =
        std::bind_front(reportRun, std::ref(call), isScheduled);
    const ScheduledRun last =
        co_await runScheduledSweep(call.session, plan, call.force(), request.schedule, control, afterRun);
    Outcome outcome{reportJson(last.plan, last.total, true),
                    isScheduled ? QString() : last.total.summary() + u'\n'};
    if (isScheduled) {
        outcome.json["runs"] = last.number;
    }
    outcome.applyEnding(last.total.ending);
    if (!last.report) {
        outcome.status = exitStatusOf(last.report.error());
    }
    co_return outcome;
}

} // namespace

Parameter rateParameter()
{
    return {"--rate", "N", tr("Process at most this many members per second")};
}

Result<qint64> rateFrom(const Arguments& arguments)
{
    return arguments.number("--rate", 0).and_then([&](qint64 rate) -> Result<qint64> {
        if (arguments.has("--rate") && rate < 1) {
            return fail(ErrorKind::BadInput, tr("--rate is out of range."),
                        tr("Give 1 or more, or leave it out for full speed."));
        }
        return rate;
    });
}

ProgressControl throttled(ProgressControl control, qint64 rate)
{
    control.maxPerSecond = [rate] { return rate; };
    return control;
}

Task<Done> markHistory(Session& session, QByteArray key, Mark mark)
{
    SampleStore store(SampleStore::defaultPath(), session.client.endpoint().address());
    co_await store.identifyServer(session);
    const Result<Done> saved = co_await attempt(store.addMark(key, mark));
    if (!saved) {
        printProblem(tr("This run is not marked in the history. %1").arg(saved.error().cause));
    }
    co_return Done{};
}

QList<CliCommand> sweepCommands()
{
    return {{{"sweep",
              tr("Remove expired members, and their records. Only previews without --apply"),
              {keyParameter(),
               {"--action", "ACTION",
                tr("delete: remove the member and its record. archive: save both to the archive, then remove "
                   "them. unlist: remove only the member"),
                Parameter::Kind::Required},
               {"--archive", "FILE", tr("The archive file to create or append to")},
               {"--cutoff", "T", tr("Members at or before this time have expired (default now)")},
               rateParameter(),
               {"--every", "D", tr("Repeat after this pause, until --count or Ctrl+C")},
               {"--count", "N", tr("Number of runs, with --every")},
               applyParameter()}},
             sweep},
            restoreCommand()};
}

} // namespace scoreline::app
