#include "ui/views/migration/compare_step.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/list_table.h"

namespace scoreline::views {

using namespace indexes;

CompareStep::CompareStep(MigrationController& migrationController)
    : MigrationStep(migrationController, tr("Compare")),
      m_table(makePairTable(tr("In the old key"), tr("In the new key"))),
      m_compare(button("compare", tr("Compare"), "primary"))
{
    addItems(content(), {{m_table, 1}, row({m_compare, nullptr})});
    connect(m_compare, &QPushButton::clicked, this, &CompareStep::compare);
}

std::optional<Instant> CompareStep::doneAt() const
{
    return status().ifCurrentAttempt(status().migration.comparedAt);
}

StepMessage CompareStep::message() const
{
    if (const std::optional<StepMessage> blocked = blockingMessage()) {
        return *blocked;
    }
    const QString counts =
        m_comparison ? m_comparison->summary(tr("the old key"), tr("the new key")) : QString();
    if (m_comparison && !m_comparison->ending.isComplete()) {
        return {Tone::Warning, tr("The comparison was stopped."), tr("So far: %1").arg(counts)};
    }
    if (!m_comparison && !doneAt()) {
        return {
            Tone::Neutral,
            tr("The old key has %1 and the new key %2.")
                .arg(membersText(controller().oldKey().members), countText(controller().newKey().members)),
            tr("Equal counts can hide differences, so compare every member and score.")};
    }
    const qint64 differences = m_comparison ? m_comparison->differences() : status().migration.differences;
    return {differences == 0 ? Tone::Good : Tone::Warning,
            differences == 0 ? tr("The keys match.")
                             : tr("The keys differ in %1.").arg(membersText(differences)),
            m_comparison ? counts : tr("Compared at %1.").arg(zonedTimeText(*doneAt()))};
}

Details CompareStep::details() const
{
    Details details(tr("Compare the keys"));
    details.paragraph(tr("Both keys are read in full, in small steps. Nothing is written."));
    if (m_comparison) {
        addCounts(details, *m_comparison, tr("old"), tr("new"));
    }
    return details.heading(tr("Only in the old key"))
        .paragraph(tr("Members that were added after the backfill, or that have no record."))
        .heading(tr("Only in the new key"))
        .paragraph(
            tr("Records that were never in the old key, or members that have since been removed from it."));
}

QStringList CompareStep::commandArguments() const
{
    return QStringList{"compare"} + bothKeys();
}

void CompareStep::restart()
{
    m_comparison.reset();
    showPairs(*m_table, m_comparison, tr("Not compared yet."));
}

void CompareStep::forgetReads()
{
    if (std::exchange(m_comparison, std::nullopt)) {
        showPairs(*m_table, m_comparison, tr("The keys may have changed since. Compare them again."));
    }
}

void CompareStep::showState()
{
    m_compare->setEnabled(!blockingMessage());
    if (m_comparison && (blockingMessage() || controller().isWriting())) {
        restart();
    }
}

void CompareStep::compare()
{
    controller().read(
        [this](const ProgressControl& control) {
            return compareKeys(controller().session(), controller().oldKey(), controller().newKey(), control);
        },
        [this](const Comparison& comparison) {
            m_comparison = comparison;
            showPairs(*m_table, m_comparison, {});
            if (comparison.ending.isComplete()) {
                controller().saveProgress(saveComparison(controller().store(), comparison));
            }
        });
}

} // namespace scoreline::views
