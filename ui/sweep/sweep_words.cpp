#include "ui/sweep/sweep_words.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "ui/widgets/form_dialog.h"

namespace scoreline {
namespace {

QString recordsText(const SweepPlan& plan)
{
    const qint64 present = plan.sampledWith(Presence::Present);
    if (plan.sample.size() >= plan.selected) {
        return tr("%1 deleted").arg(countText(present));
    }
    return tr("deleted; %1 of %2 sampled exist").arg(countText(present), countText(plan.sample.size()));
}

} // namespace

Details sweepDetails(const SweepPlan& plan)
{
    const bool deletes = plan.action == SweepAction::Delete;
    Details details(tr("Before you sweep"));
    details.heading(tr("Will change"))
        .fact(tr("Index"), tr("up to %1 unlisted").arg(membersText(plan.selected)));
    if (deletes && plan.selected > 0) {
        details.fact(tr("Records"), recordsText(plan));
    }
    if (plan.recordBytes) {
        details.fact(tr("Frees"), tr("about %1 of records").arg(byteSizeText(*plan.recordBytes)));
    }
    details.heading(tr("Will not change"))
        .paragraph(
            deletes ? tr("A member whose expiry moves past the cutoff is skipped, with its record. So is one "
                         "whose record you may not touch.")
                    : tr("Every record stays: unlisting deletes nothing else."));
    details.heading(tr("Way back")).paragraph(tr("None. What is removed is gone."));
    details.heading(tr("Needs")).code(plan.rulesNeeded());
    if (!plan.doubts.isEmpty()) {
        details.heading(tr("Looks like a mistake")).paragraph(plan.doubts.join(u' '), Tone::Danger);
    }
    return details;
}

void confirmSweep(QWidget* parent, const SweepPlan& plan, const std::function<void(Force)>& onConfirmed)
{
    const bool deletes = plan.action == SweepAction::Delete;
    QPushButton* go = button("confirmSweep", deletes ? tr("Delete and unlist") : tr("Unlist"), "danger");
    auto* dialog = new FormDialog(parent, tr("Sweep %1?").arg(membersText(plan.selected)), go);
    dialog->addField(tr("Index"), paragraphLabel(previewText(plan.facts.key)));
    dialog->addField(tr("Up to"),
                     paragraphLabel(plan.facts.codec.pointText(plan.cutoff) +
                                    (plan.isAheadOfNow ? tr(", which lies after now") : QString())));

    dialog->addField(tr("Records"),
                     paragraphLabel(deletes ? tr("deleted: %1").arg(plan.facts.pattern.records->recordsText())
                                            : tr("left as they are")));
    dialog->addWidget(
        paragraphLabel(tr("This cannot be undone. You can stop between any two batches."), "muted"));
    dialog->requireTickFor(plan.doubts);
    const Force force = plan.doubts.isEmpty() ? Force::No : Force::Yes;
    QObject::connect(dialog, &FormDialog::submitted, parent, [dialog, onConfirmed, force] {
        dialog->accept();
        onConfirmed(force);
    });
    dialog->open();
}

} // namespace scoreline
