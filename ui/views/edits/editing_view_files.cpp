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
    co_return Import{plan, file.previewNotes()};
}

} // namespace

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
                                     m_readingFile.cancel();
                                     notice().hide();
                                 }));
            m_readingFile.start(readImport(session(), facts(), path), [this](const Result<Import>& read) {
                if (!read) {
                    notice().showMessage(read.error());
                } else if (read->plan.key != context().key.name()) {
                    notice().showMessage(
                        Tone::Warning,
                        tr("Nothing was imported into %1,").arg(previewText(read->plan.key, 60)),
                        tr("because you opened another key before the preview."));
                } else {
                    m_changes.preview(read->plan, read->notes);
                }
            });
        });
}

void EditingView::exportFile(ScoreRange range)
{
    if (const Result<Done> idle = runner().checkIdle(); !idle) {
        notice().showMessage(idle.error());
        return;
    }
    if (facts().members == 0) {
        notice().showMessage(Tone::Warning, tr("There is nothing to export."), tr("The key does not exist."));
        return;
    }
    chooseFileToSave(this,
                     {tr("Export members"), tr("CSV or JSON Lines (*.csv *.jsonl)"),
                      fileNameFor("members", facts().key, "csv")},
                     [this, range](const QString& path) {
                         const ExportFormat format = path.endsWith(".jsonl", Qt::CaseInsensitive)
                                                         ? ExportFormat::JsonLines
                                                         : ExportFormat::Csv;
                         runner().start(
                             tr("The export of %1").arg(previewText(facts().key, 60)),
                             [&](const ProgressControl& control) {
                                 return exportToFile(session(), {facts(), range, format}, path, control);
                             },
                             [this, path](const Result<qint64>& count) {
                                 if (count) {
                                     notice().showMessage(Tone::Good,
                                                          countText(*count, tr("Exported %1 member"),
                                                                    tr("Exported %1 members")),
                                                          tr("to %1.").arg(displayText(path.toUtf8())));
                                 } else {
                                     notice().showMessage(count.error());
                                 }
                             });
                     });
}

} // namespace scoreline::views
