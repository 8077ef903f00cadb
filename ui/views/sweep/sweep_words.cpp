#include "ui/views/sweep/sweep_words.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/history/key_history.h"
#include "models/indexes/archive/archive_entry.h"
#include "models/keys/patterns/recognition.h"
#include "ui/kit/view/score_cells.h"

namespace scoreline::views {

using namespace history;
using namespace indexes;

namespace {

QString recordsText(const SweepPlan& plan)
{
    const qint64 present = std::count_if(plan.sample.begin(), plan.sample.end(), [&](const SweepRow& row) {
        return row.record.presence == Presence::Present && !plan.keeps(row);
    });
    const QString fate = plan.action == SweepAction::Archive ? tr("archived and deleted") : tr("deleted");
    if (plan.sample.size() >= plan.selected) {
        return countText(present, tr("%1 record is %2."), tr("%1 records are %2.")).arg(fate);
    }
    return tr("Their records are %1; %2 of %3 sampled exist.")
        .arg(fate, countText(plan.sampledWith(Presence::Present)), countText(plan.sample.size()));
}

QString changesText(const SweepPlan& plan)
{
    if (plan.selected == 0) {
        return tr("Nothing, up to this cutoff.");
    }
    QStringList sentences{
        countText(plan.selected, tr("%1 member is unlisted."), tr("Up to %1 members are unlisted."))};
    if (plan.deletes()) {
        sentences.append(recordsText(plan));
    }
    const std::optional<qint64> bytes = plan.bytesFreed();
    sentences.append(bytes ? tr("That frees about %1.").arg(byteSizeText(*bytes))
                           : tr("What that frees is unknown: %1.").arg(plan.memoryObstacle));
    return sentences.join(u' ');
}

QString sparedText(const SweepPlan& plan)
{
    if (plan.action == SweepAction::Archive) {
        return tr("A member whose expiry moves is skipped, with its record. So is one whose record changes "
                  "meanwhile, may not be touched, is over %1, or is of a type that an archive cannot hold.")
            .arg(byteSizeText(maxArchivedRecordBytes));
    }
    return plan.deletes() ? tr("A member whose expiry moves past the cutoff is skipped, with its record. So "
                               "is one whose "
                               "record you may not touch.")
                          : tr("Every record stays: unlisting deletes nothing else.");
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
        return tr("There is no cutoff.");
    }
    if (facts.role == Role::Queue) {
        return tr("This is a job queue, so its members do not expire.");
    }
    return facts.role == Role::Index ? tr("This is a time index, so its members do not expire.")
                                     : tr("Nothing says that these scores are deadlines.");
}

QString noCutoffAdvice(const KeyFacts& facts)
{
    return facts.codec.isTime()
               ? tr("To remove old members, enter a cutoff such as now-30d, or drag over the picture.")
               : tr("To remove the lowest members, enter a cutoff, or drag over the picture.");
}

QString sweepHeadline(const SweepPlan& plan)
{
    const bool expires = membersExpire(plan.facts);
    if (plan.selected == 0) {
        return expires ? tr("Nothing has expired") : tr("There is no member");
    }
    return !expires || (plan.isAheadOfNow && plan.facts.codec.isTime())
               ? tr("%1 would be swept").arg(membersText(plan.selected))
               : countText(plan.selected, tr("%1 member has expired"), tr("%1 members have expired"));
}

QString sweepDetail(const SweepPlan& plan, const KeyHistory& history)
{
    QStringList sentences{tr("up to %1.").arg(plan.facts.codec.pointText(plan.cutoff))};
    sentences << plan.doubts << lastSweepText(history);
    return sentences.join(u' ').trimmed();
}

TableRow previewRow(const SweepPlan& plan, const SweepRow& row, std::optional<double> now)
{
    const bool isKept = plan.keeps(row) && row.place;
    const Ink recordInk = row.record.presence == Presence::Present ? Ink::Text : Ink::Muted;
    const double score = row.member.score;
    return {row.member.name,
            {memberCell(row.member.name),
             now ? relativeCell(plan.facts, score, now) : scoreCell(score),
             isKept ? TableCell{"▲ " + plan.recordText(row), Ink::Warning}
                    : TableCell{plan.recordText(row), recordInk},
             {plan.fateOf(row)}}};
}

Rights rightsOf(const QString& user, const Result<std::optional<QStringList>>& denied)
{
    if (!denied && denied.error().isForbidden()) {
        return {"▲ " + denied.error().message(), Tone::Warning};
    }
    if (!denied) {
        return {denied.error().kind == ErrorKind::ReadOnly ? tr("Checked once writes are allowed.")
                                                           : QString()};
    }
    if (!*denied) {
        return {tr("This server cannot tell beforehand. A denial ends the sweep before it deletes.")};
    }
    if ((*denied)->isEmpty()) {
        return {"✓ " + tr("%1 may").arg(user), Tone::Good};
    }
    return {"▲ " + tr("%1 lacks %2").arg(user, (*denied)->join(u' ')), Tone::Warning};
}

Details noPreviewDetails()
{
    return Details(tr("Before you sweep"))
        .paragraph(tr("A sweep starts only from a preview. It takes the members up to the cutoff in small "
                      "batches, and you can stop it between any two."));
}

Details sweepDetails(const SweepPlan& plan, const Rights& rights)
{
    Details details(tr("Before you sweep"));
    if (!plan.doubts.isEmpty()) {
        details.heading(tr("Looks like a mistake")).paragraph(plan.doubts.join(u' '), Tone::Danger);
    }
    details.heading(tr("Will change")).paragraph(changesText(plan));
    details.heading(tr("Will not change")).paragraph(sparedText(plan));
    if (plan.crossesSlots) {
        details.heading(tr("Not atomic here")).paragraph(plan.slotsText(), Tone::Warning);
    }
    const QString withoutArchive =
        plan.deletes() ? tr("None. What is removed is gone. To keep a copy, choose to archive.")
                       : tr("None. To remove members with an Undo, select their range in the Timeline and "
                            "press Delete.");
    details.heading(tr("Way back"))
        .paragraph(plan.action == SweepAction::Archive
                       ? tr("Each record is in the archive file before it is deleted. Restore puts it back.")
                       : withoutArchive);
    details.heading(tr("Needs")).code(plan.rulesNeeded());
    if (!rights.text.isEmpty()) {
        details.paragraph(rights.text, rights.tone);
    }
    return details;
}

} // namespace scoreline::views
