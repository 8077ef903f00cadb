#include "ui/sweep/sweep_words.h"

#include "models/archive/archive_entry.h"
#include "models/core/number_text.h"

namespace scoreline {
namespace {

QString recordsText(const SweepPlan& plan)
{
    const qint64 present = std::count_if(plan.sample.begin(), plan.sample.end(), [&](const SweepRow& row) {
        return row.record.presence == Presence::Present && !plan.keeps(row);
    });
    const QString fate = plan.action == SweepAction::Archive ? tr("archived and deleted") : tr("deleted");
    if (plan.sample.size() >= plan.selected) {
        return countText(present) + u' ' + fate;
    }
    return tr("%1; %2 of %3 sampled exist")
        .arg(fate, countText(plan.sampledWith(Presence::Present)), countText(plan.sample.size()));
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

} // namespace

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

Details sweepDetails(const SweepPlan& plan, const Rights& rights)
{
    Details details(tr("Before you sweep"));
    if (!plan.doubts.isEmpty()) {
        details.heading(tr("Looks like a mistake")).paragraph(plan.doubts.join(u' '), Tone::Danger);
    }
    details.heading(tr("Will change"))
        .fact(tr("Index"), tr("up to %1 unlisted").arg(membersText(plan.selected)));
    if (plan.deletes() && plan.selected > 0) {
        details.fact(tr("Records"), recordsText(plan));
    }
    if (plan.selected > 0) {
        const std::optional<qint64> bytes = plan.bytesFreed();
        details.fact(tr("Frees"),
                     bytes ? tr("about %1").arg(byteSizeText(*bytes)) : tr("unknown: needs +memory|usage"));
    }
    details.heading(tr("Will not change")).paragraph(sparedText(plan));
    if (plan.crossesSlots) {
        details.heading(tr("Not atomic here")).paragraph(plan.slotsText(), Tone::Warning);
    }
    details.heading(tr("Way back"))
        .paragraph(plan.action == SweepAction::Archive
                       ? tr("Each record is in the archive file before it is deleted. Restore puts it back.")
                       : tr("None. What is removed is gone. To keep a copy, choose to archive."));
    details.heading(tr("Needs")).code(plan.rulesNeeded());
    if (!rights.text.isEmpty()) {
        details.paragraph(rights.text, rights.tone);
    }
    return details;
}

} // namespace scoreline
