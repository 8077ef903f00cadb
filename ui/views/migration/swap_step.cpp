#include "ui/views/migration/swap_step.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/write_confirmation.h"
#include "ui/kit/widgets/list_table.h"

namespace scoreline::views {

using namespace indexes;
using namespace training;

namespace {

QString keptText(const std::optional<QByteArray>& keptAs)
{
    return keptAs ? tr("The set that it replaced is kept as %1.").arg(previewText(*keptAs, 200)) : QString();
}

/// Empty if the cutover drops no member from the live key.
QString lossText(const SwapPlan& plan)
{
    const qint64 dropped = plan.comparison ? plan.comparison->onlyFirst : 0;
    return dropped > 0 ? tr("The live key would lose %1.").arg(membersText(dropped)) : QString();
}

} // namespace

SwapStep::SwapStep(MigrationController& migrationController, SwapKind kind)
    : MigrationStep(migrationController, kind == SwapKind::Cutover ? tr("Cut over") : tr("Roll back")),
      m_cutsOver(kind == SwapKind::Cutover),
      m_table(m_cutsOver ? makePairTable(tr("In the old key"), tr("In the new key"))
                         : makePairTable(tr("In the live set"), tr("In the kept set"))),
      m_swap(button("swap", title() + u'…', "primary")), m_preview(button("previewSwap", tr("Preview")))
{
    addItems(content(), {{m_table, 1}, row({m_swap, m_preview, nullptr})});
    connect(m_preview, &QPushButton::clicked, this, &SwapStep::preview);
    controller().view().guard().protect({m_swap}, {AclAction::Swap});
    connect(m_swap, &QPushButton::clicked, this, &SwapStep::askToSwap);
}

std::optional<Instant> SwapStep::doneAt() const
{
    return (m_cutsOver ? status().isCutOver() : status().isRolledBack()) ? std::optional(status().note->time)
                                                                         : std::nullopt;
}

QString SwapStep::pendingLabel() const
{
    return m_cutsOver ? MigrationStep::pendingLabel() : tr("optional");
}

StepMessage SwapStep::message() const
{
    return m_cutsOver ? cutoverMessage() : rollbackMessage();
}

StepMessage SwapStep::cutoverMessage() const
{
    if (doneAt()) {
        const bool isBack = controller().newKey().members > 0;
        return {
            isBack ? Tone::Warning : Tone::Good,
            tr("The new key went live at %1.").arg(zonedTimeText(*doneAt())),
            keptText(status().note->keptAs) + u' ' +
                (isBack
                     ? tr("Something has written to the new key's former name since: switch dual-writes off.")
                     : tr("Dual-writes can end now."))};
    }
    if (!m_plan) {
        return blockingMessage().value_or(StepMessage{Tone::Neutral, tr("The old key is still live."),
                                                      tr("The preview compares both keys once more.")});
    }
    const QString counts = m_plan->comparison->summary(tr("the old key"), tr("the new key"));
    if (const QString loss = lossText(*m_plan); !loss.isEmpty() && m_plan->warnings.isEmpty()) {
        return {Tone::Warning, loss,
                (QStringList{tr("If they have records, backfill again first."), counts} + m_plan->remarks)
                    .join(u' ')};
    }
    return m_plan->warnings.isEmpty() ? StepMessage{Tone::Good, tr("Ready to cut over."),
                                                    (QStringList{counts} + m_plan->remarks).join(u' ')}
                                      : StepMessage{Tone::Danger, m_plan->warnings.join(u' '), counts};
}

StepMessage SwapStep::rollbackMessage() const
{
    if (doneAt()) {
        return {Tone::Neutral, tr("The cutover was rolled back at %1.").arg(zonedTimeText(*doneAt())),
                keptText(status().note->keptAs) + u' ' +
                    tr("Reconcile this key to recover what was written after the cutover.")};
    }
    if (!isPossible()) {
        return {Tone::Neutral, tr("There is no cutover to roll back."), {}};
    }
    if (!m_plan) {
        return {Tone::Neutral,
                tr("The cutover at %1 can be rolled back.").arg(zonedTimeText(status().note->time)),
                tr("The preview shows what has been written since.")};
    }
    const bool isClean =
        m_plan->comparison && m_plan->comparison->differences() == 0 && m_plan->warnings.isEmpty();
    return {isClean ? Tone::Good : Tone::Warning, tr("Ready to roll back."),
            (m_plan->remarks + m_plan->warnings).join(u' ')};
}

Details SwapStep::details() const
{
    Details details(title());
    details.paragraph(m_cutsOver ? tr("One script renames the new key to the old key's name. Readers see the "
                                      "old set or the new one, never a missing key.")
                                 : tr("One script renames the kept set back to its old name. It needs only "
                                      "what is on the server."));
    if (m_plan && m_plan->comparison) {
        addCounts(details, *m_plan->comparison, m_cutsOver ? tr("old") : tr("live"),
                  m_cutsOver ? tr("new") : tr("kept"));
    }
    details.heading(tr("Nothing is deleted"))
        .paragraph(m_plan && m_plan->keptAs
                       ? tr("The live set is kept as %1, until you delete it.")
                             .arg(previewText(*m_plan->keptAs, 200))
                       : tr("The live set is kept under another name, until you delete it."));
    details.heading(tr("TTL")).paragraph(tr("The live key keeps its TTL. The kept set has none."));
    details.heading(tr("Your application"))
        .paragraph(m_cutsOver ? tr("Before: read from the old name again, and keep writing to both keys. "
                                   "Afterwards: write to the old name only.")
                              : tr("Its writes since the cutover exist only in the set that is being "
                                   "replaced. Reconcile recovers them from the records."));
    return details.heading(tr("Required permissions")).code(swapRules);
}

QStringList SwapStep::commandArguments() const
{
    return m_cutsOver ? QStringList{"cutover"} + bothKeys() : QStringList{"rollback", bothKeys().first()};
}

void SwapStep::restart()
{
    setPlan(std::nullopt);
}

void SwapStep::showState()
{
    if (m_plan && (!isPossible() || controller().isWriting())) {
        setPlan(std::nullopt);
    }
    m_preview->setEnabled(isPossible());
    setReady(m_swap, m_plan.has_value());
}

bool SwapStep::isPossible() const
{
    return m_cutsOver ? !blockingMessage() : status().note && status().note->kind == SwapKind::Cutover;
}

void SwapStep::setPlan(const std::optional<SwapPlan>& plan)
{
    m_plan = plan;
    showPairs(*m_table, plan ? plan->comparison : std::nullopt, tr("No preview yet."));
}

void SwapStep::preview()
{
    setPlan(std::nullopt);
    controller().read(
        [this](const ProgressControl& control) {
            return m_cutsOver ? planCutover(controller().session(), controller().oldKey(),
                                            controller().newKey(), control)
                              : planRollback(controller().session(), controller().oldKey(), control);
        },
        [this](const SwapPlan& plan) { setPlan(plan.isDone ? std::nullopt : std::optional(plan)); });
}

void SwapStep::askToSwap()
{
    if (!m_plan || !controller().view().mayWrite()) {
        return;
    }
    WriteConfirmation question{
        title() + u'?',
        title(),
        {{tr("Live key"), previewText(m_plan->key)}, {tr("Replaced by"), previewText(m_plan->incoming)}},
        m_plan->remarks,
        m_plan->warnings};
    if (m_plan->keptAs) {
        question.facts.append({tr("Live set kept as"), previewText(*m_plan->keptAs)});
    }
    if (const QString loss = lossText(*m_plan); m_cutsOver && !loss.isEmpty()) {
        question.remarks.prepend(loss);
    }
    if (m_cutsOver) {
        question.remarks.append(
            tr("The new key is renamed, so no reader should still use its current name. You can roll back."));
    }
    confirmWrite(this, question, [this, plan = *m_plan](Force force) { swap(plan, force); });
}

void SwapStep::swap(const SwapPlan& plan, Force force)
{
    if (Shop* shop = controller().shop()) {
        Shop::OrderMigration migration = shop->orderMigration();
        migration.percentOfReads = 0;
        shop->setOrderMigration(migration);
    }
    const QString name = previewText(plan.key, 60);
    setPlan(std::nullopt);
    controller().write((m_cutsOver ? tr("The cutover of %1") : tr("The rollback of %1")).arg(name),
                       [&](const ProgressControl&) { return runSwap(controller().session(), plan, force); },
                       [this, name](const std::optional<QByteArray>& /*keptAs*/) {
                           if (Shop* shop = controller().shop()) {
                               shop->setOrderMigration({.newKey = shop->orderMigration().newKey});
                           }
                           controller().report(
                               Tone::Good,
                               (m_cutsOver ? tr("Cut over %1.") : tr("Rolled back %1.")).arg(name), {});
                       });
}

} // namespace scoreline::views
