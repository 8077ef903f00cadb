#include "ui/kit/widgets/file_chooser.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QRegularExpression>
#include <QTreeView>

namespace scoreline::inline kit {
namespace {

constexpr qsizetype maxKeyBytesInAName = 60;

QFileDialog* makeChooser(QWidget* parent, const FileDialogOptions& options, const OnFileChosen& onChosen)
{
    auto* dialog = new QFileDialog(parent, options.title, options.start, options.filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (options.showsHidden) {
        dialog->setFilter(dialog->filter() | QDir::Hidden);
    }
    // Applies only where the desktop has no native file dialog.
    if (const auto* files = dialog->findChild<QTreeView*>()) {
        files->header()->setStretchLastSection(false);
        files->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        files->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        dialog->resize(820, 500);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, onChosen);
    return dialog;
}

} // namespace

void chooseFileToOpen(QWidget* parent, const FileDialogOptions& options, const OnFileChosen& onChosen)
{
    QFileDialog* dialog = makeChooser(parent, options, onChosen);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void chooseFolder(QWidget* parent, const FileDialogOptions& options, const OnFileChosen& onChosen)
{
    QFileDialog* dialog = makeChooser(parent, options, onChosen);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void chooseFileToSave(QWidget* parent, const FileDialogOptions& options, const OnFileChosen& onChosen)
{
    QFileDialog* dialog = makeChooser(parent, options, onChosen);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite, options.appends);
    dialog->setDefaultSuffix(QFileInfo(options.start).suffix());
    dialog->open();
}

QString fileNameFor(const QString& content, const QByteArray& key, const QString& extension)
{
    static const QRegularExpression unsafe(R"([^\p{L}\p{M}\p{N}]+)");
    QString name = content + u'-' + QString::fromUtf8(key.left(maxKeyBytesInAName));
    return name.replace(unsafe, "-") + u'.' + extension;
}

} // namespace scoreline::inline kit
