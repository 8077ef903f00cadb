#include "ui/views/reconcile/repair_bar.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/view/write_confirmation.h"
#include "ui/views/reconcile/reconcile_text.h"

#include <QCheckBox>

namespace scoreline::views {

using namespace indexes;

namespace {

QList<AclAction> aclActionsOf(const ChangeCounts& counts)
{
    QList<AclAction> aclActions;
    if (counts.added + counts.updated > 0) {
        aclActions.append(AclAction::AddMembers);
    }
    if (counts.removed > 0) {
        aclActions.append(AclAction::RemoveMembers);
    }
    return aclActions;
}

} // namespace

RepairBar::RepairBar(KeyView& view) : m_view(view), m_changes(view), m_repair(button("repair", {}, "primary"))
{
    m_repair->setToolTip(tr("Make the index match its records. Asks for confirmation first."));
    QHBoxLayout* layout = row({m_repair});
    for (const DifferenceKind kind : repairableKinds()) {
        auto* checkBox = new QCheckBox(titleOf(kind));
        checkBox->setObjectName(repairName(kind));
        checkBox->setToolTip(tr("Include these in the repair"));
        checkBox->setChecked(true);
        layout->addWidget(m_checkBoxes.emplaceBack(checkBox));
        connect(checkBox, &QCheckBox::toggled, this, [this] {
            showPlan();
            emit planChanged();
        });
    }
    setLayout(layout);
    connect(m_repair, &QPushButton::clicked, this, &RepairBar::askToRepair);
    connect(&m_changes, &ChangePreviewer::ended, this, &RepairBar::ended);
}

void RepairBar::offer(const std::optional<IndexSurvey>& survey)
{
    m_survey = survey && survey->ending.isComplete() ? survey : std::nullopt;
    for (qsizetype index = 0; index < m_checkBoxes.size(); ++index) {
        m_checkBoxes[index]->setVisible(
            m_survey && !planRepair(m_view.session(), *m_survey, {repairableKinds()[index]}).kinds.isEmpty());
    }
    showPlan();
}

std::optional<RepairPlan> RepairBar::plan() const
{
    QList<DifferenceKind> chosen;
    for (qsizetype index = 0; index < m_checkBoxes.size(); ++index) {
        if (m_checkBoxes[index]->isChecked()) {
            chosen.append(repairableKinds()[index]);
        }
    }
    return m_survey ? std::optional(planRepair(m_view.session(), *m_survey, chosen)) : std::nullopt;
}

void RepairBar::showPlan()
{
    const std::optional<RepairPlan> chosen = plan();
    const qint64 count = chosen ? chosen->counts.changed() : 0;
    m_view.guard().protect({m_repair}, aclActionsOf(chosen ? chosen->counts : ChangeCounts()));
    setReady(m_repair, count > 0);
    m_repair->setText(count > 0 ? tr("Repair %1…").arg(countText(count)) : tr("Repair…"));
}

void RepairBar::askToRepair()
{
    if (const std::optional<RepairPlan> chosen = plan(); m_view.mayWrite() && chosen) {
        confirmWrite(parentWidget(), repairQuestion(m_view.session(), *chosen),
                     [this, chosen](Force /*force*/) { repair(*chosen); });
    }
}

void RepairBar::repair(RepairPlan confirmed)
{
    // The user acknowledged these warnings. Do not force, which could drop an undo that was promised.
    confirmed.warnings.clear();
    const Force force = confirmed.isUndoable() ? Force::No : Force::Yes;
    m_view.runner().start(
        tr("The repair of %1").arg(previewText(confirmed.survey.records.index(), 60)),
        [&](const ProgressControl& control) {
            return runRepair(m_view.session(), m_view.context().journal, confirmed, force, control);
        },
        [this, records = confirmed.survey.records](const Result<RepairReport>& report) {
            if (report) {
                showReport(records, *report);
            } else {
                m_view.showWriteProblem(m_view.notice(), report.error());
            }
            emit ended(records.index(), report && report->ending.isComplete());
        });
}

void RepairBar::showReport(const IndexRecords& records, const RepairReport& report)
{
    const std::optional<Error> problem = report.ending.problem();
    const Action undoing = Action::undo(
        [this, id = report.undoId, codec = records.facts().codec] { m_changes.undo(id, codec); });
    m_view.notice().showMessage(problem ? Tone::Warning : Tone::Good,
                                (problem ? tr("The repair of %1 ended partway.") : tr("Repaired %1."))
                                    .arg(previewText(records.index(), 60)),
                                report.summary() + (problem ? u' ' + problem->message() : QString()),
                                report.undoId ? undoing : Action());
}

} // namespace scoreline::views
