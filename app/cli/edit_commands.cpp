#include "app/cli/cli_command.h"
#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/indexes/migration/backfill.h"
#include "models/keys/edits/change_runner.h"
#include "models/keys/import_export/member_file.h"
#include "models/keys/timeline/member_page.h"
#include "models/limiters/subjects/limiter_reset.h"
#include "models/limiters/subjects/quota_reading.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace limiters;
using namespace indexes;

namespace {

Outcome previewOutcome(const ChangePlan& plan)
{
    Outcome outcome{changeJson(plan.counts, std::nullopt, false),
                    tr("%1, in %2.\n").arg(plan.summary, previewText(plan.key))};
    outcome.json["undoable"] = plan.isUndoable();
    outcome.json["warnings"] = QJsonArray::fromStringList(plan.warnings);
    QList<QStringList> rows;
    const auto cell = [](std::optional<double> score) {
        return score ? scoreJson(*score).toString() : QStringLiteral("-");
    };
    for (const MemberEdit& edit : plan.edits.mid(0, previewRows)) {
        rows.append({cell(edit.before), cell(edit.after), previewText(edit.member)});
    }
    if (!rows.isEmpty()) {
        outcome.text += tableText({tr(">Before"), tr(">After"), tr("Member")}, rows);
    }
    for (const QString& warning : plan.warnings) {
        outcome.text += tr("Warning: %1\n").arg(warning);
    }
    outcome.text += tr("%1 %2\nThis was a preview. Add --apply to make the change.\n")
                        .arg(plan.effectText(), plan.undoNote());
    return outcome;
}

Task<Outcome> apply(Invocation& call, UndoJournal& journal, ChangePlan plan)
{
    ProgressLine progress;
    const ProgressControl control = progress.control();
    const ChangeReport report = co_await runChange(call.session, journal, plan, call.force(), control);
    Outcome outcome{changeJson(report.counts, report.undoId, true), plan.summary + ": " + report.text()};
    outcome.json["changed"] = report.counts.changed() > 0;
    if (report.undoId) {
        const bool setsTtl = plan.kind == RecordedChange::Kind::Expiry && plan.expiryAfter;
        outcome.text += (setsTtl ? tr(" To undo it before the key expires: undo %1 --apply")
                                 : tr(" To undo it: undo %1 --apply"))
                            .arg(*report.undoId);
    }
    outcome.text += u'\n';
    if (plan.kind == RecordedChange::Kind::Backfill) {
        MigrationStore store(MigrationStore::defaultPath(), call.session.client.endpoint().address());
        co_await attempt(forgetBackfill(store, plan.key));
    }
    outcome.applyEnding(report);
    co_return outcome;
}

Task<Outcome> previewOrApply(Invocation& call, ChangePlan plan)
{
    if (!call.arguments.has("--apply")) {
        co_return previewOutcome(plan);
    }
    UndoJournal journal = call.openJournal();
    co_return co_await apply(call, journal, plan);
}

/// For a single edit, which has no preview. A conflict exits with AnswerIsNo, not as an error.
Task<Outcome> applyNow(Invocation& call, Task<ChangePlan> planning)
{
    UndoJournal journal = call.openJournal();
    const Result<ChangePlan> plan = co_await attempt(std::move(planning));
    Result<Outcome> outcome = plan.map([](const ChangePlan&) { return Outcome(); });
    if (plan) {
        outcome = co_await attempt(apply(call, journal, *plan));
    }
    if (!outcome && outcome.error().kind == ErrorKind::Conflict) {
        co_return Outcome{{{"changed", false}, {"undo_id", QJsonValue()}},
                          outcome.error().message() + u'\n',
                          ExitStatus::AnswerIsNo};
    }
    co_return outcome;
}

/// Without `oldName` it adds a member. Without the T argument it keeps the score.
Task<ChangePlan> planEdit(Invocation& call, std::optional<QByteArray> oldName, QByteArray name)
{
    const KeyFacts facts = co_await call.openKey();
    std::optional<Member> seen;
    if (oldName) {
        const std::optional<MemberRow> found = co_await findMember(call.session, facts.key, *oldName);
        if (!found) {
            co_return fail(ErrorKind::Conflict, tr("%1 is not in the set.").arg(previewText(*oldName)),
                           tr("Nothing was written."));
        }
        seen = found->member;
    }
    TypedScore score{seen ? seen->score : 0};
    if (call.arguments.has("T")) {
        score = co_await TypedScore::read(call.arguments.text("T"), call.session.clock, facts);
    }
    co_return co_await planMemberEdit(call.session, facts, seen, name, score);
}

Task<Outcome> addMembers(Invocation& call)
{
    return applyNow(call, planEdit(call, std::nullopt, call.arguments.bytes("MEMBER")));
}

Task<Outcome> rescore(Invocation& call)
{
    return applyNow(call, planEdit(call, call.arguments.bytes("MEMBER"), call.arguments.bytes("MEMBER")));
}

Task<Outcome> rename(Invocation& call)
{
    return applyNow(call, planEdit(call, call.arguments.bytes("OLD"), call.arguments.bytes("NEW")));
}

Task<Outcome> setTtl(Invocation& call)
{
    std::optional<Duration> timeToLive;
    if (call.arguments.text("D") != "none") {
        timeToLive = co_await parseDuration(call.arguments.text("D"));
    }
    const KeyFacts facts = co_await call.openKey();
    co_return co_await applyNow(call, planExpiry(call.session, facts, timeToLive));
}

Task<Outcome> remove(Invocation& call)
{
    const std::optional<Moment> from = co_await call.arguments.parsed("--from", parseMoment);
    const std::optional<Moment> to = co_await call.arguments.parsed("--to", parseRangeEnd);
    if (call.arguments.has("MEMBER") == (from || to)) {
        co_return fail(ErrorKind::BadInput, tr("It is not clear what to remove."),
                       tr("Give either members, or --from and --to."));
    }
    const KeyFacts facts = co_await call.openKey();
    ChangePlan plan;
    if (from || to) {
        const ScoreRange range = co_await call.session.clock.rangeOf(from, to, facts.codec);
        plan = co_await planRangeRemoval(call.session, facts, range);
    } else {
        plan = co_await planRemoval(call.session, facts, call.arguments.allBytes("MEMBER"));
    }
    co_return co_await previewOrApply(call, plan);
}

Task<Outcome> resetWindow(Invocation& call)
{
    co_await applyRuleOptions(call);
    co_await call.connect();
    const KeyFacts facts = co_await describeLimiterKey(call.session, call.arguments.bytes("KEY"));
    Outcome outcome;
    if (facts.limiter) {
        const KeyResetPlan plan = co_await planSubjectReset(call.session, facts);
        outcome = co_await previewOrReset(call, plan);
    } else {
        const ChangePlan plan = co_await planLimiterReset(call.session, facts);
        outcome = co_await previewOrApply(call, plan);
    }
    outcome.json["algorithm"] = algorithmName(algorithmOf(facts));
    co_return outcome;
}

Task<Outcome> importFile(Invocation& call)
{
    const KeyFacts facts = co_await call.openKey();
    const MemberFile file = co_await readMemberFile(call.arguments.text("FILE"), facts.codec);
    const ChangePlan plan = co_await planImport(call.session, facts, file.members);
    Outcome outcome = co_await previewOrApply(call, plan);
    outcome.json["notes"] = QJsonArray::fromStringList(file.notes);
    outcome.json["encoding"] = file.encoding;
    outcome.text.prepend(file.previewNotes().join(u' ') + u'\n');
    co_return outcome;
}

QString listedSummary(const RecordedChange& change)
{
    if (change.isUndone) {
        return (change.wasSkipped ? tr("%1 (undo skipped)") : tr("%1 (undone)")).arg(change.summary);
    }
    if (!change.isUndoable) {
        return tr("%1 (cannot be undone)").arg(change.summary);
    }
    return change.isRunning ? tr("%1 (running)").arg(change.summary) : change.summary;
}

Outcome listOutcome(const QList<RecordedChange>& changes)
{
    QJsonArray entries;
    QList<QStringList> rows;
    for (const RecordedChange& change : changes) {
        QJsonObject entry{{"id", change.id},
                          {"time", timeJson(change.time)},
                          {"summary", change.summary},
                          {"undone", change.isUndone && !change.wasSkipped},
                          {"undoable", change.isUndoable},
                          {"running", change.isRunning}};
        putBytes(entry, "key", change.key);
        entries.append(entry);
        rows.append({QString::number(change.id), isoText(change.time), previewText(change.key),
                     listedSummary(change)});
    }
    return {{{"changes", entries}},
            rows.isEmpty() ? tr("No change is recorded for this server.\n")
                           : tableText({tr(">Id"), tr("Time"), tr("Key"), tr("Change")}, rows)};
}

Task<Outcome> undo(Invocation& call)
{
    UndoJournal journal = call.openJournal();
    if (call.arguments.has("--list")) {
        const QList<RecordedChange> changes = co_await journal.changes();
        co_return listOutcome(changes);
    }
    std::optional<qint64> id;
    if (call.arguments.has("ID")) {
        id = co_await call.arguments.number("ID", 0);
    }
    co_await call.connect();
    const RecordedChange change = co_await findChangeToUndo(journal, id);
    if (change.kind == RecordedChange::Kind::Jobs) {
        co_return co_await undoJobChange(call, journal, change);
    }
    if (change.kind == RecordedChange::Kind::LimiterReset) {
        co_return co_await undoKeyReset(call, journal, change);
    }
    const ChangePlan plan = co_await planUndo(call.session, journal, change.id);
    co_return co_await previewOrApply(call, plan);
}

} // namespace

QList<CliCommand> editCommands()
{
    using Kind = Parameter::Kind;
    const auto needed = [](const char* name, const QString& help) {
        return Parameter{name, {}, help, Kind::Required};
    };
    const Parameter member = needed("MEMBER", tr("The member"));
    const Parameter time = needed("T", tr("Its time or score"));
    const Parameter applyFlag{"--apply", {}, tr("Make the changes instead of previewing them"), Kind::Flag};
    return {{{"member add", tr("Add a new member"), {keyParameter(), member, time}}, addMembers},
            {{"member rescore", tr("Change a member's score"), {keyParameter(), member, time}}, rescore},
            {{"member rename",
              tr("Rename a member"),
              {keyParameter(), needed("OLD", tr("Its name")), needed("NEW", tr("Its new name"))}},
             rename},
            {{"ttl",
              tr("Set or remove a key's TTL"),
              {keyParameter(), needed("D", tr("A duration, or none to remove the TTL"))}},
             setTtl},
            {{"remove",
              tr("Remove members or a range. Only previews without --apply"),
              {keyParameter(),
               {"MEMBER", {}, tr("The members"), Kind::Repeated},
               fromParameter(),
               toParameter(),
               applyFlag}},
             remove},
            {{"window reset", tr("Remove one subject's requests. Only previews without --apply"),
              QList<Parameter>{limiterKeyParameter(), applyFlag} + anyKindParameters()},
             resetWindow},
            {{"import",
              tr("Add or update members from a file. Only previews without --apply"),
              {keyParameter(), needed("FILE", tr("CSV or JSON Lines")), applyFlag}},
             importFile},
            {{"undo",
              tr("Undo a change. Only previews without --apply"),
              {{"ID", {}, tr("The change's id (default: the latest on this server)")},
               {"--list", {}, tr("List the changes"), Kind::Flag},
               applyFlag}},
             undo}};
}

} // namespace scoreline::app
