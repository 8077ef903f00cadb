#pragma once

#include <QString>

#include <functional>

class QWidget;

// Asking for a file's name, without waiting for the answer.

namespace scoreline::inline kit {

struct FileWish {
    QString title;
    QString filter;
    /// The folder to start in, or the name to suggest.
    QString start;
    bool showsHidden = false;
    /// A file that exists is added to, so there is no question about replacing it.
    bool addsToFile = false;
};

using OnFileChosen = std::function<void(const QString& path)>;

void askWhichFile(QWidget* parent, const FileWish& wish, const OnFileChosen& onChosen);
/// A name typed without an ending gets that of the suggestion.
void askWhereToSave(QWidget* parent, const FileWish& wish, const OnFileChosen& onChosen);

/// A name that is safe in any folder: "history-shop-orders.csv".
QString fileNameFor(const QString& content, const QByteArray& key, const QString& ending);

} // namespace scoreline::inline kit
