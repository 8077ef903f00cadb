#include "ui/views/migration/compare_step.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/views/reconcile/list_table.h"

namespace scoreline::views {

using namespace indexes;

CompareStep::CompareStep(MigrationDesk& migrationDesk)
    : MigrationStep(migrationDesk, tr("Compare")),
      m_table(makePairTable(tr("In the old key"), tr("In the new key"))),
      m_compare(button("compare", tr("Compare"), "primary"))
{
    content().addWidget(m_table, 1);
    content().addLayout(row({m_compare, nullptr}));
    connect(m_compare, &QPushButton::clicked, this, &CompareStep::compare);
}

std::optional<Instant> CompareStep::doneAt() const
{
    return status().standing(status().migration.comparedAt);
}

StepAnswer CompareStep::answer() const
{
    if (const std::optional<StepAnswer> blocked = obstacle()) {
        return *blocked;
    }
    const QString counts =
        m_comparison ? m_comparison->summary(tr("the old key"), tr("the new key")) : QString();
    if (m_comparison && !m_comparison->ending.isComplete()) {
        return {Tone::Warning, tr("The comparison was stopped."), tr("So far: %1").arg(counts)};
    }
    if (!m_comparison && !doneAt()) {
        return {Tone::Calm,
                tr("The old key has %1 and the new key %2.")
                    .arg(membersText(desk().oldKey().members), countText(desk().newKey().members)),
                tr("Equal counts can hide differences, so compare every member and score.")};
    }
    const qint64 differences = m_comparison ? m_comparison->differences() : status().migration.differences;
    return {differences == 0 ? Tone::Good : Tone::Warning,
            differences == 0 ? tr("The keys hold the same.")
                             : tr("The keys differ in %1.").arg(membersText(differences)),
            m_comparison ? counts : tr("That was at %1.").arg(zonedTimeText(*doneAt()))};
}

Details CompareStep::details() const
{
    Details details(tr("Compare the keys"));
    details.paragraph(tr("Both keys are read whole, in small steps. Nothing is written."));
    if (m_comparison) {
        addCounts(details, *m_comparison, tr("old"), tr("new"));
    }
    return details.heading(tr("Only in the old key"))
        .paragraph(tr("Members that came after the backfill, or that have no record."))
        .heading(tr("Only in the new key"))
        .paragraph(tr("Records that the old key never listed, or members that have left it since."));
}

QStringList CompareStep::commandWords() const
{
    return QStringList{"compare"} + bothKeys();
}

void CompareStep::restart()
{
    m_comparison.reset();
    showPairs(*m_table, m_comparison, tr("Not compared yet."));
}

void CompareStep::showState()
{
    m_compare->setEnabled(!obstacle());
    if (m_comparison && (obstacle() || !desk().writeInHand().isEmpty())) {
        restart();
    }
}

void CompareStep::compare()
{
    desk().read(
        [this](const Steering& steering) {
            return compareKeys(desk().session(), desk().oldKey(), desk().newKey(), steering);
        },
        [this](const Comparison& comparison) {
            m_comparison = comparison;
            showPairs(*m_table, m_comparison, {});
            if (comparison.ending.isComplete()) {
                desk().keep(noteComparison(desk().store(), comparison));
            }
        });
}

} // namespace scoreline::views
