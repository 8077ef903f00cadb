#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/retention_commands.h"
#include "models/base/values/bytes.h"
#include "models/indexes/retention/restore.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace history;
using namespace indexes;

namespace {

QJsonObject reportJson(const RestorePlan& plan, const RestoreReport& report, bool applied)
{
    return {{"applied", applied},
            {"entries", plan.entries},
            {"restored", report.restored},
            {"records_restored", report.recordsWritten},
            {"members_restored", report.membersAdded},
            {"skipped", report.skipped()},
            {"present", report.present},
            {"newer", report.newer},
            {"expired", report.expired},
            {"replaced", report.replaced},
            {"restored_before", report.restoredBefore},
            {"unknown", report.unknown},
            {"damaged", plan.damaged},
            {"warnings", QJsonArray::fromStringList(plan.damageNotes() + plan.warnings)}};
}

QString adviceOn(const RestoreReport& report)
{
    return report.restoredBefore > 0
               ? tr("Add --again to restore those too, even if they were deleted since.\n")
               : QString();
}

/// The value of `fate` in JSON.
QString fateName(RestoreOutcome outcome)
{
    const QStringList names{
        "skip: a later entry replaces it", "skip: restored before", "skip: not allowed",
        "leave the record that is there",  "list the member",       "skip: already listed",
        "skip: its expiry has passed",     "restore, then list",    "restore; the score stays"};
    return names.at(static_cast<int>(outcome));
}

Outcome previewOutcome(const RestorePlan& plan)
{
    const RestoreReport expected{.expired = plan.expired,
                                 .restoredBefore = plan.again == RestoreAgain::No ? plan.restoredBefore : 0};
    Outcome outcome{reportJson(plan, expected, false), plan.contentText() + u'\n' + adviceOn(expected)};
    QJsonArray sample;
    QList<QStringList> rows;
    for (const RestoreRow& row : plan.sample.mid(0, previewRows)) {
        QJsonObject entry{{"score", scoreJson(row.member.score)}, {"fate", fateName(row.outcome)}};
        putBytes(entry, "member", row.member.name);
        sample.append(entry);
        rows.append({previewText(row.member.name, 60), row.recordText(), row.outcomeText()});
    }
    outcome.json["sample"] = sample;
    outcome.json["needs"] = plan.rulesNeeded();
    if (!rows.isEmpty()) {
        outcome.text += tableText({tr("Member"), tr("Record"), tr("What will happen")}, rows) +
                        tr("It needs the ACL rules %1.\n").arg(plan.rulesNeeded());
    }
    for (const QString& warning : plan.damageNotes() + plan.warnings) {
        outcome.text += tr("Warning: %1\n").arg(warning);
    }
    if (!rows.isEmpty()) {
        outcome.text += tr("This was a preview. Add %1 to restore.\n")
                            .arg(plan.warnings.isEmpty() ? "--apply" : "--apply --force");
    }
    return outcome;
}

Task<Outcome> restore(Invocation& call)
{
    const qint64 rate = co_await rateFrom(call.arguments);
    co_await call.connect();
    ProgressLine progress;
    const ProgressControl control = throttled(progress.control(), rate);
    const RestoreAgain again = call.arguments.has("--again") ? RestoreAgain::Yes : RestoreAgain::No;
    const RestorePlan plan =
        co_await previewRestore(call.session, call.arguments.text("FILE"), control, again);
    if (!call.arguments.has("--apply")) {
        co_return previewOutcome(plan);
    }
    for (const QString& warning : plan.damageNotes()) {
        printProblem(warning);
    }
    const RestoreReport report = co_await runRestore(call.session, plan, call.force(), control);
    const Mark mark{call.session.clock.runningTime(), Mark::restore, report.summary()};
    for (const QByteArray& index : plan.indexes) {
        co_await markHistory(call.session, index, mark);
    }
    if (report.restored > 0) {
        co_await call.logWithoutUndo(plan.indexes.first(), tr("Restore"));
    }
    Outcome outcome{reportJson(plan, report, true), report.summary() + u'\n' + adviceOn(report)};
    outcome.applyEnding(report.ending);
    co_return outcome;
}

} // namespace

CliCommand restoreCommand()
{
    return {{"restore",
             tr("Restore the records and members in an archive. Only previews without --apply"),
             {{"FILE", {}, tr("An archive that a sweep wrote"), Parameter::Kind::Required},
              {"--again",
               {},
               tr("Also restore entries that were restored before, such as after a flush"),
               Parameter::Kind::Flag},
              rateParameter(),
              applyParameter()}},
            restore};
}

} // namespace scoreline::app
