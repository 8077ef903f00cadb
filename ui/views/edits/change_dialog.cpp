#include "ui/views/edits/change_dialog.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/view/labelled_cell.h"
#include "ui/kit/widgets/progress_strip.h"

namespace scoreline::views {
namespace {

constexpr qsizetype previewRows = 100;

RowTable* previewTable(const QList<MemberEdit>& edits, ScoreCodec codec)
{
    auto* table =
        new RowTable("changes", tr("Preview of the first changes"),
                     {{tr("Member")}, {tr("Before"), timeColumnWidth}, {tr("After"), timeColumnWidth}});
    table->setMinimumSize(620, 176);
    const auto cell = [codec](std::optional<double> score) {
        return score ? TableCell{isSentinel(*score) ? scoreCell(*score).text : codec.pointText(*score)}
                     : TableCell{tr("absent"), Colour::Muted};
    };
    QList<TableRow> rows;
    for (const MemberEdit& edit : edits.mid(0, previewRows)) {
        rows.append({edit.member, {labelledCell(edit.member), cell(edit.before), cell(edit.after)}});
    }
    QObject::connect(table, &RowTable::pageWanted, table, [table, rows] {
        table->setPage(rows.mid(table->firstRow(), table->pageSize()), rows.size());
    });
    return table;
}

bool isUndoableOrUndo(const ChangePlan& plan)
{
    return plan.isUndoable() || plan.undoes;
}

QPushButton* applyButton(const ChangePlan& plan)
{
    const ChangeCounts& counts = plan.counts;
    const bool onlyRemoves = counts.removed > 0 && counts.removed == counts.changed();
    return button("applyChange", onlyRemoves ? tr("Remove %1").arg(countText(counts.removed)) : tr("Apply"),
                  counts.removed > 0 || !isUndoableOrUndo(plan) ? "danger" : "primary");
}

} // namespace

ChangeDialog::ChangeDialog(QWidget* parent, Session& session, UndoJournal& journal, ChangePlan plan,
                           ScoreCodec codec, const QStringList& notes)
    : FormDialog(parent, plan.summary + u'?', applyButton(plan)), m_session(session), m_journal(journal),
      m_plan(std::move(plan)), m_progress(new ProgressStrip(m_runner))
{
    addField(tr("Key"), paragraphLabel(previewText(m_plan.key)));
    QLabel* counts = paragraphLabel(m_plan.effectText());
    counts->setObjectName("counts");
    addField(tr("Effect"), counts);
    if (!m_plan.edits.isEmpty()) {
        addWidget(previewTable(m_plan.edits, codec));
    }
    const QString undoNote = m_plan.undoNote();
    const QStringList remarks = m_plan.warnings.contains(undoNote) ? notes : notes + QStringList{undoNote};
    QLabel* notesLabel = paragraphLabel(remarks.join(u' '));
    setTone(notesLabel, isUndoableOrUndo(m_plan) ? Tone::Neutral : Tone::Warning);
    addWidget(notesLabel);
    requireAcknowledgement(m_plan.warnings);
    // The checkbox confirms only these warnings, not a later safety stop.
    m_plan.warnings.clear();
    addWidget(m_progress);
    connect(this, &FormDialog::submitted, this, [this] { run(Force::No); });
}

void ChangeDialog::reject()
{
    if (m_runner.isRunning()) {
        m_runner.stop();
    } else {
        FormDialog::reject();
    }
}

void ChangeDialog::run(Force force)
{
    notice().hide();
    const auto start = [&](const ProgressControl& control) {
        m_progress->setFocus();
        setWorking(true);
        return runChange(m_session, m_journal, m_plan, force, control);
    };
    m_runner.start(m_plan.summary, start, [this](const Result<ChangeReport>& report) {
        setWorking(false);
        if (report) {
            emit changed(m_plan.summary, *report);
            accept();
        } else if (report.error().kind == ErrorKind::SafetyStop) {
            notice().showMessage(report.error(), {tr("Write anyway"), [this] { run(Force::Yes); }});
        } else {
            notice().showMessage(report.error());
        }
    });
}

} // namespace scoreline::views
