#include "ui/views/reconcile/repair_bar.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/view/action_guard.h"
#include "ui/kit/widgets/progress_row.h"
#include "ui/views/edits/change_dialog.h"
#include "ui/views/reconcile/reconcile_text.h"

#include <QCheckBox>

namespace scoreline::views {

using namespace indexes;

RepairBar::RepairBar(const ViewContext& context, Banner& notice, ProgressRow& progress)
    : m_context(context), m_notice(notice), m_progress(progress), m_repair(button("repair", {}, "primary"))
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
}

void RepairBar::offer(const std::optional<IndexSurvey>& survey)
{
    m_survey = survey && survey->ending.isComplete() ? survey : std::nullopt;
    for (qsizetype index = 0; index < m_checkBoxes.size(); ++index) {
        m_checkBoxes[index]->setVisible(
            m_survey &&
            !planRepair(m_context.session, *m_survey, {repairableKinds()[index]}).kinds.isEmpty());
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
    return m_survey ? std::optional(planRepair(m_context.session, *m_survey, chosen)) : std::nullopt;
}

QString RepairBar::stateText() const
{
    return isRunning() ? tr("The repair of %1 is at %2.").arg(m_repairedName, m_progress.progress().text())
                       : QString();
}

void RepairBar::showPlan()
{
    const std::optional<RepairPlan> chosen = plan();
    const qint64 count = chosen ? chosen->counts.changed() : 0;
    setReady(m_repair, count > 0);
    m_repair->setText(count > 0 ? tr("Repair %1…").arg(countText(count)) : tr("Repair…"));
}

void RepairBar::askToRepair()
{
    if (const Result<Done> writable = m_context.session.client.policy().checkWritable(); !writable) {
        emit failed(writable.error());
    } else if (const std::optional<RepairPlan> chosen = plan()) {
        confirmWrite(parentWidget(), repairQuestion(m_context.session, *chosen),
                     [this, chosen](Force /*force*/) { repair(*chosen); });
    }
}

void RepairBar::repair(RepairPlan confirmed)
{
    // The user acknowledged these warnings. Do not force, which could drop an undo that was promised.
    confirmed.warnings.clear();
    const Force force = confirmed.isUndoable() ? Force::No : Force::Yes;
    m_repairedName = previewText(confirmed.survey.records.index(), 60);
    m_notice.hide();
    m_repairing.start(runRepair(m_context.session, m_context.journal, confirmed, force, m_progress.begin()),
                      [this, records = confirmed.survey.records](const Result<RepairReport>& report) {
                          if (report) {
                              showReport(records, *report);
                          } else {
                              emit failed(report.error());
                          }
                          emit ended(records.index(), report && report->ending.isComplete());
                      });
    emit started();
}

void RepairBar::showReport(const IndexRecords& records, const RepairReport& report)
{
    const std::optional<Error> problem = report.ending.problem();
    const Action undoing =
        Action::undo([this, id = report.undoId, index = records.facts()] { undo(*id, index); });
    m_notice.showMessage(
        problem ? Tone::Warning : Tone::Good,
        (problem ? tr("The repair of %1 ended partway.") : tr("Repaired %1.")).arg(m_repairedName),
        report.summary() + (problem ? u' ' + problem->message() : QString()),
        report.undoId ? undoing : Action());
}

void RepairBar::undo(qint64 id, const KeyFacts& index)
{
    const auto showUndone = [this, key = index.key](const QString& summary, const ChangeReport& report) {
        m_notice.showMessage(report.isComplete() ? Tone::Good : Tone::Warning, summary + u':',
                             report.text() +
                                 (report.isComplete() ? QString() : u' ' + tr("It ended partway.")));
        emit ended(key, report.isComplete());
    };
    m_planningUndo.start(planUndo(m_context.session, m_context.journal, id),
                         [this, showUndone, codec = index.codec](const Result<ChangePlan>& change) {
                             if (!change) {
                                 emit failed(change.error());
                                 return;
                             }
                             auto* dialog = new ChangeDialog(parentWidget(), m_context.session,
                                                             m_context.journal, *change, codec, {});
                             connect(dialog, &ChangeDialog::changed, this, showUndone);
                             dialog->open();
                         });
}

} // namespace scoreline::views
