// The part of EditingView that imports and exports.

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/import_export/member_export.h"
#include "models/keys/import_export/member_file.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/views/edits/editing_view.h"

#include <QScopeGuard>

namespace scoreline::views {
namespace {

struct Import {
    ChangePlan plan;
    QStringList notes;
};

Task<Import> readImport(Session& session, KeyFacts facts, QString path)
{
    // Dropping this task also ends the reading on the other thread.
    std::stop_source stop;
    const QScopeGuard whenDropped([&stop] { stop.request_stop(); });
    const std::function<Result<MemberFile>()> read = [path, codec = facts.codec, token = stop.get_token()] {
        return readMemberFile(path, codec, token);
    };
    const MemberFile file = co_await runInBackground(read);
    const ChangePlan plan = co_await planImport(session, facts, file.members);
    co_return Import{plan, file.notes};
}

} // namespace

QString EditingView::unfinishedWork() const
{
    return m_exporting.isBusy() ? m_exportProgress : QString();
}

void EditingView::stopWork()
{
    m_exporting.cancel();
    notice().showMessage(Tone::Neutral, tr("Stopped the export."), tr("No file was written."));
    emit workChanged();
}

void EditingView::importFile()
{
    if (!mayWrite() || !isPermitted(AclAction::AddMembers)) {
        return;
    }
    chooseFileToOpen(
        this, {tr("Import members"), tr("Tables (*.csv *.tsv *.txt *.jsonl *.ndjson);;All files (*)")},
        [this](const QString& path) {
            notice().showMessage(Tone::Neutral, tr("Reading %1…").arg(displayText(path.toUtf8())), {},
                                 Action::stop([this] {
                                     m_planning.cancel();
                                     notice().hide();
                                 }));
            m_planning.start(readImport(session(), facts(), path), [this](const Result<Import>& read) {
                if (!read) {
                    notice().showMessage(read.error());
                } else if (read->plan.key != context().key.name()) {
                    notice().showMessage(
                        Tone::Warning,
                        tr("Nothing was imported into %1,").arg(previewText(read->plan.key, 60)),
                        tr("because you opened another key before the preview."));
                } else {
                    showPreview(read->plan, read->notes);
                }
            });
        });
}

void EditingView::showExportProgress(Tone tone)
{
    notice().showMessage(tone, m_exportProgress, {}, Action::stop([this] { stopWork(); }));
}

void EditingView::exportFile(ScoreRange range)
{
    // Another export would cut this one short.
    if (m_exporting.isBusy()) {
        showExportProgress(Tone::Warning);
        return;
    }
    if (facts().members == 0) {
        notice().showMessage(Tone::Warning, tr("There is nothing to export."), tr("The key does not exist."));
        return;
    }
    chooseFileToSave(
        this,
        {tr("Export members"), tr("CSV or JSON Lines (*.csv *.jsonl)"),
         fileNameFor("members", facts().key, "csv")},
        [this, range](const QString& path) {
            const ExportFormat format =
                path.endsWith(".jsonl", Qt::CaseInsensitive) ? ExportFormat::JsonLines : ExportFormat::Csv;
            const auto showProgress = [this, name = previewText(facts().key, 60)](const Progress& progress) {
                m_exportProgress = tr("The export of %1 is at %2.").arg(name, progress.text());
                showExportProgress(Tone::Neutral);
                emit workChanged();
            };
            m_exporting.start(
                exportToFile(session(), {facts(), range, format}, path, {.onProgress = showProgress}),
                [this, path](const Result<qint64>& count) {
                    if (count) {
                        notice().showMessage(
                            Tone::Good,
                            countText(*count, tr("Exported %1 member"), tr("Exported %1 members")),
                            tr("to %1.").arg(displayText(path.toUtf8())));
                    } else {
                        notice().showMessage(count.error());
                    }
                    emit workChanged();
                });
        });
}

} // namespace scoreline::views
