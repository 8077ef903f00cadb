#include "ui/views/sweep/sweep_text.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/archive/archive_entry.h"
#include "models/keys/patterns/recognition.h"
#include "ui/kit/view/score_cells.h"

namespace scoreline::views {

using namespace history;
using namespace indexes;

namespace {

QString recordsText(const SweepPlan& plan)
{
    const qint64 present = std::ranges::count_if(plan.sample, [&](const SweepRow& row) {
        return row.record.presence == Presence::Present && !plan.keeps(row);
    });
    const QString outcomeText =
        plan.action == SweepAction::Archive ? tr("archived and deleted") : tr("deleted");
    if (plan.sample.size() >= plan.selected) {
        return countText(present, tr("%1 record is %2."), tr("%1 records are %2.")).arg(outcomeText);
    }
    return tr("Their records are %1; %2 of %3 sampled members have one.")
        .arg(outcomeText, countText(plan.sampledWith(Presence::Present)), countText(plan.sample.size()));
}

QString changesText(const SweepPlan& plan)
{
    if (plan.selected == 0) {
        return tr("Nothing, up to this cutoff.");
    }
    QStringList sentences{countText(plan.selected, tr("%1 member is removed from the index."),
                                    tr("Up to %1 members are removed from the index."))};
    if (plan.deletes()) {
        sentences.append(recordsText(plan));
    }
    const std::optional<qint64> bytes = plan.bytesFreed();
    sentences.append(bytes ? tr("That frees about %1.").arg(byteSizeText(*bytes))
                           : tr("The memory freed is unknown: %1.").arg(plan.memoryUnknownReason));
    return sentences.join(u' ');
}

QString unchangedText(const SweepPlan& plan)
{
    if (plan.action == SweepAction::Archive) {
        return tr("A member and its record are skipped if the expiry or the record changes meanwhile, you "
                  "have no permission for the record, it is over %1, or its type cannot be archived.")
            .arg(byteSizeText(maxArchivedRecordBytes));
    }
    return plan.deletes() ? tr("A member and its record are skipped if the expiry moves past the cutoff, or "
                               "you have no permission for the record.")
                          : tr("All records are kept. Only the members are removed from the index.");
}

QString lastSweepText(const KeyHistory& history)
{
    const std::optional<Mark> last = history.lastMark(Mark::sweep);
    if (!last) {
        return {};
    }
    const auto age = std::chrono::floor<std::chrono::minutes>(history.clock().runningTime() - last->time);
    return age.count() < 1 ? tr("The last sweep from here was under a minute ago.")
                           : tr("The last sweep from here was %1 ago.").arg(durationText(age));
}

} // namespace

bool membersExpire(const KeyFacts& facts)
{
    return facts.isKnownAs(Role::Expiry) || (facts.roleIsGuess() && nameStatesRole(facts.key, Role::Expiry));
}

QString noCutoffHeadline(const KeyFacts& facts)
{
    if (membersExpire(facts)) {
        return tr("No cutoff is set.");
    }
    if (facts.role == Role::Queue) {
        return tr("This is a job queue, so its members do not expire.");
    }
    return facts.role == Role::Index ? tr("This is a time index, so its members do not expire.")
                                     : tr("These scores are not known to be expiry times.");
}

QString noCutoffAdvice(const KeyFacts& facts)
{
    return facts.codec.isTime()
               ? tr("To remove old members, enter a cutoff such as now-30d, or drag in the timeline.")
               : tr("To remove the lowest members, enter a cutoff, or drag in the timeline.");
}

QString sweepHeadline(const SweepPlan& plan)
{
    const bool expires = membersExpire(plan.facts);
    if (plan.selected == 0) {
        return expires ? tr("Nothing has expired") : tr("There are no members");
    }
    return !expires || (plan.isCutoffInFuture && plan.facts.codec.isTime())
               ? tr("%1 would be swept").arg(membersText(plan.selected))
               : countText(plan.selected, tr("%1 member has expired"), tr("%1 members have expired"));
}

QString sweepDetail(const SweepPlan& plan, const KeyHistory& history)
{
    QStringList sentences{tr("up to %1.").arg(plan.facts.codec.pointText(plan.cutoff))};
    sentences << plan.warnings << lastSweepText(history);
    return sentences.join(u' ').trimmed();
}

TableRow previewRow(const SweepPlan& plan, const SweepRow& row, std::optional<double> now)
{
    const bool isKept = plan.keeps(row) && row.place;
    const Colour recordInk = row.record.presence == Presence::Present ? Colour::Text : Colour::Muted;
    const double score = row.member.score;
    return {row.member.name,
            {memberCell(row.member.name),
             now ? relativeCell(plan.facts, score, now) : scoreCell(score),
             isKept ? TableCell{"▲ " + plan.recordText(row), Colour::Warning}
                    : TableCell{plan.recordText(row), recordInk},
             {plan.outcomeTextOf(row)}}};
}

PermissionStatus permissionStatusOf(const QString& user, const Result<std::optional<QStringList>>& denied)
{
    if (!denied && denied.error().isDenied()) {
        return {"▲ " + denied.error().message(), Tone::Warning};
    }
    if (!denied) {
        return {denied.error().kind == ErrorKind::ReadOnly
                    ? tr("Permissions are checked once writes are allowed.")
                    : QString()};
    }
    if (!*denied) {
        return {tr(
            "This server cannot check permissions in advance. A denial stops the sweep before it deletes.")};
    }
    if ((*denied)->isEmpty()) {
        return {"✓ " + tr("You (%1) have the required permissions").arg(user), Tone::Good};
    }
    return {"▲ " + tr("%1 lacks %2").arg(user, (*denied)->join(u' ')), Tone::Warning};
}

Details noPreviewDetails()
{
    return Details(tr("Before you sweep"))
        .paragraph(tr("A sweep needs a preview first. It removes the members up to the cutoff in small "
                      "batches, and you can stop it between any two."));
}

Details sweepDetails(const SweepPlan& plan, const PermissionStatus& permissions)
{
    Details details(tr("Before you sweep"));
    if (!plan.warnings.isEmpty()) {
        details.heading(tr("Safety warnings")).paragraph(plan.warnings.join(u' '), Tone::Danger);
    }
    details.heading(tr("Will change")).paragraph(changesText(plan));
    details.heading(tr("Will not change")).paragraph(unchangedText(plan));
    if (plan.crossesSlots) {
        details.heading(tr("Not atomic")).paragraph(plan.slotsText(), Tone::Warning);
    }
    const QString withoutArchive =
        plan.deletes() ? tr("This cannot be undone. To keep a copy, choose the archive action.")
                       : tr("This cannot be undone. For a removal that you can undo, select the range in the "
                            "Timeline and press Delete.");
    details.heading(tr("Undo"))
        .paragraph(plan.action == SweepAction::Archive ? tr("Each record is written to the archive before it "
                                                            "is deleted. Use Restore to get it back.")
                                                       : withoutArchive);
    details.heading(tr("Required permissions")).code(plan.rulesNeeded());
    if (!permissions.text.isEmpty()) {
        details.paragraph(permissions.text, permissions.tone);
    }
    return details;
}

} // namespace scoreline::views
