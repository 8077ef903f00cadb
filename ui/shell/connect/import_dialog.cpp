#include "ui/shell/connect/import_dialog.h"

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "ui/shell/connect/form_fields.h"
#include "ui/shell/connect/profile_colours.h"

#include <QCheckBox>

namespace scoreline::shell {

ImportDialog::ImportDialog(const QString& path, ProfileStore store, Passwords passwords, QWidget* parent)
    : FormDialog(parent, tr("Import connections"), button("importChosen", tr("Import"), "primary")),
      m_store(std::move(store)), m_passwords(std::move(passwords))
{
    resize(720, height());
    submitButton().setEnabled(false);
    notice().showMessage(Tone::Neutral, tr("Reading %1…").arg(displayText(path.toUtf8())));
    connect(this, &FormDialog::submitted, this, &ImportDialog::importChosen);
    const auto read = [path, saved = m_store] { return previewImport(path, saved); };
    m_reading.start(runInBackground<ConnectionFile>(read), [this](const Result<ConnectionFile>& file) {
        file ? showPreview(*file) : notice().showMessage(file.error());
    });
}

void ImportDialog::reject()
{
    if (!m_importing.isBusy()) {
        FormDialog::reject();
    }
}

void ImportDialog::showPreview(const ConnectionFile& file)
{
    notice().hide();
    auto* headline = new Banner(Banner::Kind::Answer, this);
    const bool hasAny = !importable(file).isEmpty();
    headline->showMessage(hasAny ? Tone::Neutral : Tone::Warning, previewHeadline(file),
                          hasAny ? tr("Profiles start read-only, and passwords go to the system's keychain.")
                                 : QString());
    addWidget(headline);
    auto* list = new QWidget;
    auto* entries = new QVBoxLayout(list);
    entries->setContentsMargins(0, 0, 8, 0);
    for (const ImportedConnection& candidate : file.candidates) {
        entries->addWidget(entryFor(candidate));
    }
    entries->addStretch(1);
    QScrollArea* area = scrollArea(list, tr("Connections in the file"));
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFixedHeight(std::min(entries->totalHeightForWidth(width() - 60), 380));
    addWidget(area);
    // The dialog was centred while it was small, and grows downwards, so move it up.
    move(x(), std::max(parentWidget()->y(), y() - area->height() / 2));
    showChoice();
}

QWidget* ImportDialog::entryFor(const ImportedConnection& candidate)
{
    const QString number = QString::number(m_entries.size() + 1);
    QCheckBox* box =
        checkBox("newcomer" + number, withoutMnemonic(previewText(candidate.profile.name.toUtf8(), 60)));
    box->setFont(themeFont(Font::Strong));
    box->setChecked(!candidate.skipReason);
    box->setEnabled(!candidate.skipReason);
    if (candidate.profile.colour != ProfileColour::None) {
        box->setIcon(colourDot(candidate.profile.colour));
    }
    connect(box, &QCheckBox::toggled, this, &ImportDialog::showChoice);
    m_entries.append({box, candidate});

    QFrame* card = surface("card");
    QVBoxLayout* lines = column({box}, 3, {12, 8, 12, 8});
    card->setLayout(lines);
    QLabel* summary = paragraphLabel(summaryOf(candidate), "muted");
    summary->setObjectName("summary" + number);
    lines->addWidget(summary);
    if (!candidate.notes.isEmpty()) {
        QLabel* notes = paragraphLabel(candidate.notes.join(u'\n'));
        notes->setObjectName("notes" + number);
        setTone(notes, Tone::Warning);
        lines->addWidget(notes);
    }
    return card;
}

QList<ImportedConnection> ImportDialog::chosen() const
{
    QList<ImportedConnection> ticked;
    for (const auto& [box, candidate] : m_entries) {
        if (box->isChecked()) {
            ticked.append(candidate);
        }
    }
    return ticked;
}

void ImportDialog::showChoice()
{
    const qsizetype count = chosen().size();
    submitButton().setText(count > 0 ? tr("Import %1").arg(count) : tr("Import"));
    submitButton().setEnabled(count > 0 && !m_importing.isBusy());
}

void ImportDialog::importChosen()
{
    submitButton().setEnabled(false);
    notice().showMessage(Tone::Neutral, tr("Importing…"));
    m_importing.start(importProfiles(chosen(), m_store, m_passwords),
                      [this](const Result<ImportOutcome>& outcome) {
                          if (outcome) {
                              accept();
                              emit imported(*outcome);
                          } else {
                              notice().showMessage(outcome.error());
                              showChoice();
                          }
                      });
}

} // namespace scoreline::shell
