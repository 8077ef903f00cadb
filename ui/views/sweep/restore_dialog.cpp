#include "ui/views/sweep/restore_dialog.h"

#include "models/base/values/number_text.h"
#include "ui/kit/view/score_cells.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/views/sweep/sweep_dialog.h"

#include <QCheckBox>

namespace scoreline::views {

using namespace indexes;

RestoreDialog::RestoreDialog(QWidget* parent, Session& session, const QString& path)
    : FormDialog(parent, tr("Restore from an archive"), button("confirmRestore", tr("Restore"), "primary")),
      m_session(session),
      m_file(lineEdit("archiveFile", tr("Archive file"), tr("a file written by a sweep"))),
      m_content(statusLabel("archiveContent")),
      m_table(new RowTable("restorePreview", tr("Preview"),
                           {{tr("Preview: member")}, {tr("Record"), 90}, {tr("What will happen"), 220}})),
      m_warnings(statusLabel("archiveWarnings")), m_permissions(paragraphLabel({}, "muted")),
      m_again(new QCheckBox(tr("Include entries that were restored before (after a flush, for example)"))),
      m_acknowledge(new QCheckBox(tr("I have checked this and want to continue")))
{
    QPushButton* choose = button("chooseArchive", tr("Choose…"));
    auto* field = new QWidget;
    field->setLayout(row({m_file, choose}));
    field->setFocusProxy(m_file);
    m_again->setObjectName("restoreAgain");
    m_acknowledge->setObjectName("sure");
    m_table->setMinimumSize(560, 170);
    setTone(m_warnings, Tone::Warning);
    addField(tr("Archive"), field);
    for (QWidget* widget :
         QList<QWidget*>{m_content, m_again, m_table, m_warnings, m_acknowledge, m_permissions}) {
        addWidget(widget);
    }

    connect(choose, &QPushButton::clicked, this, [this] {
        chooseFileToOpen(
            this, {tr("Archive to restore"), tr("Archives (*.jsonl);;All files (*)"), defaultArchiveFolder()},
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
    connect(m_acknowledge, &QCheckBox::toggled, this, &RestoreDialog::updateSubmitButton);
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
    m_acknowledge->setChecked(false);
    for (QWidget* widget : QList<QWidget*>{m_warnings, m_acknowledge, m_permissions, &notice()}) {
        widget->hide();
    }
    showRows();
    updateSubmitButton();
}

void RestoreDialog::preview()
{
    dropPlan();
    m_file->setModified(false);
    if (m_file->text().isEmpty()) {
        return;
    }
    m_content->setText(tr("Reading…"));
    const ProgressControl control{.onProgress = [this](const Progress& progress) {
        m_content->setText(tr("Reading… %1 entries so far.").arg(countText(progress.done)));
    }};
    const RestoreAgain again = m_again->isChecked() ? RestoreAgain::Yes : RestoreAgain::No;
    m_previewing.start(previewRestore(m_session, resolveTypedPath(m_file->text()), control, again),
                       [this](const Result<RestorePlan>& plan) { showPlan(plan); });
}

void RestoreDialog::showPlan(const Result<RestorePlan>& plan)
{
    m_again->setVisible(plan && plan->restoredBefore > 0);
    if (!plan) {
        m_content->setText(tr("Nothing can be restored from this file."));
        notice().showMessage(plan.error());
        return;
    }
    m_plan = *plan;
    m_content->setText(plan->contentText());
    m_warnings->setText((plan->damageNotes() + plan->warnings).join(u' '));
    m_warnings->setVisible(!m_warnings->text().isEmpty());
    m_acknowledge->setVisible(!plan->warnings.isEmpty());
    m_permissions->setText(tr("Nothing is overwritten. Members are restored with their old scores, so the "
                              "next sweep removes them again. Required permissions: %1")
                               .arg(plan->rulesNeeded()));
    m_permissions->setVisible(plan->entries > 0);
    m_table->scrollToRow(0);
    showRows();
    updateSubmitButton();
}

void RestoreDialog::showRows()
{
    const QList<RestoreRow> sample = m_plan ? m_plan->sample : QList<RestoreRow>();
    QList<TableRow> rows;
    for (const RestoreRow& entry : sample.mid(m_table->firstRow(), m_table->pageSize())) {
        rows.append({QByteArray::number(m_table->firstRow() + rows.size()),
                     {memberCell(entry.member.name),
                      {entry.recordText(), entry.type.isEmpty() ? Colour::Muted : Colour::Text},
                      {entry.outcomeText()}}});
    }
    m_table->setEmptyText(m_plan ? tr("Nothing to restore.") : tr("No preview."));
    m_table->setPage(rows, sample.size());
}

void RestoreDialog::updateSubmitButton()
{
    const bool hasWork = m_plan && m_plan->entries > (m_again->isChecked() ? 0 : m_plan->restoredBefore);
    submitButton().setEnabled(hasWork && (m_plan->warnings.isEmpty() || m_acknowledge->isChecked()));
}

} // namespace scoreline::views
