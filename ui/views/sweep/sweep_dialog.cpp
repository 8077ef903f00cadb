#include "ui/views/sweep/sweep_dialog.h"

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/widgets/file_chooser.h"

#include <QComboBox>
#include <QDate>
#include <QDir>
#include <QRegularExpression>

namespace scoreline::views {

using namespace indexes;

namespace {

QPushButton* confirmButton(SweepAction action)
{
    const QString deleting = action == SweepAction::Archive ? tr("Archive, delete and remove from index")
                                                            : tr("Delete records and remove from index");
    return button("confirmSweep", action == SweepAction::RemoveFromIndex ? tr("Remove from index") : deleting,
                  "danger");
}

QString recordsOutcomeText(const SweepPlan& plan)
{
    if (!plan.deletes()) {
        return tr("not changed");
    }
    return (plan.action == SweepAction::Archive ? tr("archived, then deleted: %1") : tr("deleted: %1"))
        .arg(plan.facts.pattern.records->recordsText());
}

/// Includes the time, so that restoring the file undoes only this sweep.
QString suggestedArchive(const QByteArray& key)
{
    static const QRegularExpression unsafe("[^A-Za-z0-9_]+");
    return QStringLiteral("%1/%2-%3.jsonl")
        .arg(defaultArchiveFolder(), QString::fromLatin1(key.right(60)).replace(unsafe, "-"),
             QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss"));
}

Task<Done> prepareArchive(const QString& path)
{
    return runInBackground<Done>([path, folder = defaultArchiveFolder()] {
        if (QFileInfo(path).absolutePath() == folder) {
            // Create the data folder first. As an implicit parent it would be world-readable.
            makePrivateFolderFor(folder);
            makePrivateFolderFor(path);
        }
        return checkArchiveTarget(path);
    });
}

} // namespace

QString defaultArchiveFolder()
{
    return dataPath("archives");
}

QString resolveTypedPath(const QString& typed)
{
    return QDir::home().absoluteFilePath(withHomeExpanded(typed));
}

SweepDialog::SweepDialog(QWidget* parent, const SweepPlan& plan)
    : FormDialog(parent, tr("Sweep %1?").arg(membersText(plan.selected)), confirmButton(plan.action)),
      m_plan(plan), m_throttle(throttleBox()),
      m_every(lineEdit("repeatEvery", tr("Repeat every"), tr("30s, 5m, 1h; empty to run once")))
{
    const bool archives = plan.action == SweepAction::Archive;
    addField(tr("Index"), paragraphLabel(previewText(plan.facts.key)));
    addField(tr("Up to"),
             paragraphLabel(plan.facts.codec.pointText(plan.cutoff) +
                            (plan.isCutoffInFuture ? tr(", which is in the future") : QString())));
    addField(tr("Records"), paragraphLabel(recordsOutcomeText(plan)));
    if (archives) {
        addField(tr("Archive"), makeArchiveField());
    }
    addField(tr("Speed"), m_throttle);
    addField(tr("Repeat every"), m_every);
    if (const Result<Done> repeatable = checkCanRepeat(plan); !repeatable) {
        m_every->setEnabled(false);
        m_every->setPlaceholderText(tr("needs timestamps and a running clock"));
    }
    QLabel* repeating = paragraphLabel(repeatedCutoffText(plan) + u' ' +
                                       tr("It repeats until you stop it, quit or leave this connection."));
    addWidget(repeating);
    repeating->hide();
    connect(m_every, &QLineEdit::textChanged, repeating,
            [repeating](const QString& text) { repeating->setVisible(!text.isEmpty()); });
    if (plan.crossesSlots) {
        addWidget(paragraphLabel(plan.slotsText()));
    }
    addWidget(paragraphLabel((archives ? tr("The archive can be restored.") : tr("This cannot be undone.")) +
                                 u' ' + tr("You can stop between any two batches."),
                             "muted"));
    requireAcknowledgement(plan.warnings);
    connect(this, &FormDialog::submitted, this, &SweepDialog::submit);
    connect(this, &QDialog::rejected, this, [this] { m_checking.cancel(); });
}

QWidget* SweepDialog::makeArchiveField()
{
    m_archive = lineEdit("archiveFile", tr("Archive file"));
    m_archive->setText(m_plan.archivePath.isEmpty() ? suggestedArchive(m_plan.facts.key)
                                                    : m_plan.archivePath);
    QPushButton* choose = button("chooseArchive", tr("Choose…"));
    connect(choose, &QPushButton::clicked, this, [this] {
        chooseFileToSave(this,
                         {.title = tr("Create or append to an archive"),
                          .filter = tr("Archives (*.jsonl);;All files (*)"),
                          .start = m_archive->text(),
                          .appends = true},
                         [this](const QString& path) { m_archive->setText(path); });
    });
    auto* field = new QWidget;
    field->setLayout(row({m_archive, choose}));
    return field;
}

void SweepDialog::submit()
{
    SweepRunRequest request{m_plan, m_throttle->currentData().toLongLong()};
    if (const QString text = m_every->text().trimmed(); !text.isEmpty()) {
        const Result<Duration> every = parseRepeatInterval(text);
        if (!every) {
            notice().showMessage(every.error());
            return;
        }
        request.every = *every;
    } else if (m_plan.selected == 0) {
        notice().showMessage(Tone::Warning, tr("Nothing has expired yet."),
                             tr("Enter a repeat interval, or cancel."));
        return;
    }
    if (m_archive != nullptr && !m_archive->text().isEmpty()) {
        request.plan.archivePath = resolveTypedPath(m_archive->text());
    }
    const auto proceed = [this, request](const Result<Done>& ready) {
        if (!ready) {
            notice().showMessage(ready.error());
            return;
        }
        accept();
        emit confirmed(request);
    };
    if (m_archive != nullptr) {
        m_checking.start(prepareArchive(request.plan.archivePath), proceed);
    } else {
        proceed(Done{});
    }
}

} // namespace scoreline::views
