#include "ui/views/sweep/restore_dialog.h"

#include "models/base/values/number_text.h"
#include "ui/kit/view/score_cells.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/sweep/sweep_dialog.h"

#include <QCheckBox>

namespace scoreline::views {

using namespace indexes;

RestoreDialog::RestoreDialog(QWidget* parent, Session& session, const QString& path)
    : FormDialog(parent, tr("Restore from an archive"), button("confirmRestore", tr("Restore"), "primary")),
      m_session(session),
      m_file(lineEdit("archiveFile", tr("Archive file"), tr("a file that a sweep wrote"))),
      m_content(paragraphLabel({})),
      m_table(new RowTable("restorePreview", tr("Preview"),
                           {{tr("Preview: member")}, {tr("Record"), 90}, {tr("What will happen"), 220}})),
      m_warnings(paragraphLabel({})), m_needs(paragraphLabel({}, "muted")),
      m_again(new QCheckBox(tr("Also restore what was restored before, as after a flush"))),
      m_sure(new QCheckBox(tr("I have checked this, and it is what I mean")))
{
    QPushButton* choose = button("chooseArchive", tr("Choose…"));
    auto* field = new QWidget;
    field->setLayout(row({m_file, choose}));
    field->setFocusProxy(m_file);
    m_content->setObjectName("archiveContent");
    m_warnings->setObjectName("archiveWarnings");
    m_again->setObjectName("restoreAgain");
    m_sure->setObjectName("sure");
    m_table->setMinimumSize(560, 170);
    setTone(m_warnings, Tone::Warning);
    addField(tr("Archive"), field);
    for (QWidget* widget : QList<QWidget*>{m_content, m_again, m_table, m_warnings, m_sure, m_needs}) {
        addWidget(widget);
    }

    connect(choose, &QPushButton::clicked, this, [this] {
        askWhichFile(
            this, {tr("Archive to restore"), tr("Archives (*.jsonl);;All files (*)"), usualArchiveFolder()},
            [this](const QString& chosen) {
                m_file->setText(chosen);
                m_again->setChecked(false);
                preview();
            });
    });
    connect(m_file, &QLineEdit::textEdited, this, [this] {
        m_again->setChecked(false);
        m_again->hide();
        dropPlan();
    });
    connect(m_again, &QCheckBox::clicked, this, &RestoreDialog::preview);
    connect(m_file, &QLineEdit::editingFinished, this, [this] {
        if (m_file->isModified()) {
            preview();
        }
    });
    connect(m_table, &RowTable::pageWanted, this, &RestoreDialog::showRows);
    connect(m_sure, &QCheckBox::toggled, this, &RestoreDialog::allowSubmit);
    connect(this, &FormDialog::submitted, this, [this] {
        const RestorePlan plan = m_plan.value();
        accept();
        emit confirmed(plan);
    });
    m_again->hide();
    m_file->setText(path);
    preview();
}

void RestoreDialog::dropPlan()
{
    m_previewing.cancel();
    m_plan.reset();
    m_content->setText(tr("Choose the file, or type its name and press Enter."));
    m_sure->setChecked(false);
    for (QWidget* widget : QList<QWidget*>{m_warnings, m_sure, m_needs, &notice()}) {
        widget->hide();
    }
    showRows();
    allowSubmit();
}

void RestoreDialog::preview()
{
    dropPlan();
    m_file->setModified(false);
    if (m_file->text().isEmpty()) {
        return;
    }
    m_content->setText(tr("Reading…"));
    const Steering steering{.onProgress = [this](const Progress& progress) {
        m_content->setText(tr("Reading… %1 entries so far.").arg(countText(progress.done)));
    }};
    const RestoreAgain again = m_again->isChecked() ? RestoreAgain::Yes : RestoreAgain::No;
    m_previewing.start(previewRestore(m_session, typedPath(m_file->text()), steering, again),
                       [this](const Result<RestorePlan>& plan) { showPlan(plan); });
}

void RestoreDialog::showPlan(const Result<RestorePlan>& plan)
{
    m_again->setVisible(plan && plan->restoredBefore > 0);
    if (!plan) {
        m_content->setText(tr("Nothing can be restored from this file."));
        notice().say(plan.error());
        return;
    }
    m_plan = *plan;
    m_content->setText(plan->contentText());
    m_warnings->setText((plan->warnings() + plan->doubts).join(u' '));
    m_warnings->setVisible(!m_warnings->text().isEmpty());
    m_sure->setVisible(!plan->doubts.isEmpty());
    m_needs->setText(tr("Nothing is overwritten. Members come back with their old scores, so the next sweep "
                        "takes them again. Needs %1")
                         .arg(plan->rulesNeeded()));
    m_needs->setVisible(plan->entries > 0);
    m_table->scrollToRow(0);
    showRows();
    allowSubmit();
}

void RestoreDialog::showRows()
{
    const QList<RestoreRow> sample = m_plan ? m_plan->sample : QList<RestoreRow>();
    QList<TableRow> rows;
    for (const RestoreRow& entry : sample.mid(m_table->firstRow(), m_table->pageSize())) {
        rows.append({QByteArray::number(m_table->firstRow() + rows.size()),
                     {memberCell(entry.member.name),
                      {entry.recordText(), entry.type.isEmpty() ? Ink::Muted : Ink::Text},
                      {entry.fate}}});
    }
    m_table->setEmptyText(m_plan ? tr("Nothing to restore.") : tr("No preview."));
    m_table->setPage(rows, sample.size());
}

void RestoreDialog::allowSubmit()
{
    const bool hasWork = m_plan && m_plan->entries > (m_again->isChecked() ? 0 : m_plan->restoredBefore);
    findChild<QPushButton*>("confirmRestore")
        ->setEnabled(hasWork && (m_plan->doubts.isEmpty() || m_sure->isChecked()));
}

} // namespace scoreline::views
