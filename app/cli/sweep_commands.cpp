#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/retention/sweep.h"

#include <QJsonArray>

namespace scoreline {
namespace {

constexpr qsizetype previewRows = 10;

Result<SweepAction> parseAction(const QString& name)
{
    if (name == "delete" || name == "unlist") {
        return name == "delete" ? SweepAction::Delete : SweepAction::Unlist;
    }
    return fail(ErrorKind::BadInput,
                tr("\"%1\" is not an action of this release.").arg(previewText(name.toUtf8())),
                tr("Use delete, or unlist to leave the records."));
}

QJsonObject reportJson(const SweepPlan& plan, const SweepReport& report, bool applied)
{
    return {{"applied", applied},
            {"cutoff", scoreJson(plan.cutoff)},
            {"cutoff_time", timeJson(plan.facts.timeOf(plan.cutoff))},
            {"selected", plan.selected},
            {"unlisted", report.unlisted},
            {"records_deleted", report.recordsDeleted},
            {"skipped", report.skipped},
            {"unknown", report.unknown},
            {"warnings", QJsonArray::fromStringList(plan.doubts)}};
}

Outcome previewOutcome(const SweepPlan& plan)
{
    const bool deletes = plan.action == SweepAction::Delete;
    Outcome outcome{reportJson(plan, {.unknown = deletes ? plan.sampledWith(Presence::Unknown) : 0}, false)};
    outcome.text =
        tr("%1 at or before %2.\n")
            .arg(countText(plan.selected, tr("%1 member has expired"), tr("%1 members have expired")),
                 plan.facts.codec.pointText(plan.cutoff));
    if (plan.isAheadOfNow) {
        outcome.text += tr("That cutoff lies after now.\n");
    }
    if (deletes) {
        outcome.text += tr("The records are %1.\n").arg(plan.facts.pattern.records->recordsText());
    }
    QJsonArray sample;
    QList<QStringList> rows;
    for (const SweepRow& row : plan.sample.mid(0, previewRows)) {
        QJsonObject entry{{"score", scoreJson(row.member.score)}, {"fate", plan.fateOf(row)}};
        putBytes(entry, "member", row.member.name);
        sample.append(entry);
        rows.append({previewText(row.member.name, 60), plan.facts.codec.pointText(row.member.score),
                     plan.recordText(row), plan.fateOf(row)});
    }
    outcome.json["sample"] = sample;
    if (!rows.isEmpty()) {
        outcome.text += tableText({tr("Member"), tr("Expired"), tr("Record"), tr("What will happen")}, rows);
        for (const QString& doubt : plan.doubts) {
            outcome.text += tr("Warning: %1\n").arg(doubt);
        }
        outcome.text += tr("This was a preview. Add %1 to sweep.\n")
                            .arg(plan.doubts.isEmpty() ? "--apply" : "--apply --force");
    }
    return outcome;
}

Task<Outcome> sweep(Invocation& call)
{
    const std::optional<SweepAction> action = co_await call.arguments.parsed("--action", parseAction);
    const Moment now = FromNow();
    const Moment cutoff = co_await call.arguments.moment("--cutoff", now);
    const KeyFacts facts = co_await call.openKey();
    const SweepPlan plan = co_await previewSweep(call.session, facts, *action, cutoff);
    if (!call.arguments.has("--apply")) {
        co_return previewOutcome(plan);
    }

    ProgressLine progress;
    const SweepProgress show = [&](const SweepReport& soFar) {
        progress.show({soFar.handled(), soFar.selected});
    };
    const SweepReport report =
        co_await runSweep(call.session, plan, call.force(), progress.stopToken(), show);
    Outcome outcome{reportJson(plan, report, true), report.summary() + u'\n'};
    if (!report.isComplete()) {
        outcome.problem = report.interruption.value_or(
            Error(ErrorKind::Stopped, tr("The sweep was stopped."), tr("Run it again to finish.")));
        outcome.status = exitStatusPartway(*outcome.problem);
    }
    co_return outcome;
}

} // namespace

QList<CliCommand> sweepCommands()
{
    using Kind = Parameter::Kind;
    return {{{"sweep",
              tr("Remove expired members, and their records. Only previews without --apply"),
              {keyParameter(),
               {"--action", "ACTION", tr("delete: the record and the member. unlist: only the member"),
                Kind::Required},
               {"--cutoff", "T", tr("Members at or before this have expired (now)")},
               {"--apply", {}, tr("Do it"), Kind::Flag}}},
             sweep}};
}

} // namespace scoreline
