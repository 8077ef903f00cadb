#pragma once

#include <QString>

#include <functional>

class QWidget;

// Non-blocking file dialogs.

namespace scoreline::inline kit {

struct FileDialogOptions {
    QString title;
    QString filter;
    /// The folder to start in, or the name to suggest.
    QString start;
    bool showsHidden = false;
    /// An existing file is appended to, so the dialog does not ask about overwriting it.
    bool appends = false;
};

using OnFileChosen = std::function<void(const QString& path)>;

void chooseFileToOpen(QWidget* parent, const FileDialogOptions& options, const OnFileChosen& onChosen);
void chooseFolder(QWidget* parent, const FileDialogOptions& options, const OnFileChosen& onChosen);
/// A name typed without an extension gets that of the suggested name.
void chooseFileToSave(QWidget* parent, const FileDialogOptions& options, const OnFileChosen& onChosen);

/// A name that is safe in any folder: "history-shop-orders.csv".
QString fileNameFor(const QString& content, const QByteArray& key, const QString& extension);

} // namespace scoreline::inline kit
