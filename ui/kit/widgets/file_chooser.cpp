#include "ui/kit/widgets/file_chooser.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QRegularExpression>
#include <QTreeView>

namespace scoreline::inline kit {
namespace {

constexpr qsizetype mostKeyBytesInAName = 60;

QFileDialog* makeChooser(QWidget* parent, const FileWish& wish, const OnFileChosen& onChosen)
{
    auto* dialog = new QFileDialog(parent, wish.title, wish.start, wish.filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (wish.showsHidden) {
        dialog->setFilter(dialog->filter() | QDir::Hidden);
    }
    // Only where the desktop has no chooser of its own.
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

void askWhichFile(QWidget* parent, const FileWish& wish, const OnFileChosen& onChosen)
{
    QFileDialog* dialog = makeChooser(parent, wish, onChosen);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askWhereToSave(QWidget* parent, const FileWish& wish, const OnFileChosen& onChosen)
{
    QFileDialog* dialog = makeChooser(parent, wish, onChosen);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite, wish.addsToFile);
    dialog->setDefaultSuffix(QFileInfo(wish.start).suffix());
    dialog->open();
}

QString fileNameFor(const QString& content, const QByteArray& key, const QString& ending)
{
    static const QRegularExpression unsafe("[^A-Za-z0-9]+");
    QString name = content + u'-' + QString::fromLatin1(key.left(mostKeyBytesInAName));
    return name.replace(unsafe, "-") + u'.' + ending;
}

} // namespace scoreline::inline kit
