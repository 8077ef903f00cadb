#include "models/training/labs/lab_folder.h"

#include "models/base/store/json_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/training/labs/lab_file.h"

#include <QDir>
#include <QRegularExpression>

namespace scoreline::training {

Result<QStringList> jsonFilesIn(const QString& folder, Subfolders subfolders)
{
    const QDir files(folder);
    const QString name = displayText(folder.toUtf8());
    if (folder.isEmpty() || !files.exists() || !files.isReadable()) {
        return fail(ErrorKind::BadInput, tr("%1 is not a folder that can be read.").arg(name));
    }
    // Notepad and some mail programs add the second ending.
    const QStringList globs{"*.json", "*.json.txt"};
    QStringList names = files.entryList(globs, QDir::Files, QDir::Name | QDir::IgnoreCase);
    if (subfolders == Subfolders::OneLevel) {
        for (const QString& inner : files.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
            names += mapped(QDir(files.filePath(inner)).entryList(globs, QDir::Files, QDir::Name),
                            [&](const QString& file) -> QString { return inner + u'/' + file; });
        }
    }
    if (names.size() > maxFilesInAFolder) {
        return fail(ErrorKind::BadInput,
                    tr("%1 has over %2 JSON files.").arg(name, countText(maxFilesInAFolder)),
                    tr("Choose a folder with fewer."));
    }
    static const QRegularExpression number(R"(^\d+)");
    std::ranges::stable_sort(names, {}, [](const QString& file) {
        const QRegularExpressionMatch match = number.match(file);
        return std::pair(!match.hasMatch(), match.captured().toDouble());
    });
    return mapped(names, [&](const QString& file) { return files.filePath(file); });
}

LabFolder readLabFolder(const QString& folder)
{
    const Result<QStringList> paths = jsonFilesIn(folder, Subfolders::Skip);
    if (!paths) {
        return {.problems = {paths.error()}};
    }
    LabFolder read;
    for (const QString& path : *paths) {
        const Result<Lab> lab = readLabFile(path);
        if (!lab) {
            read.problems.append(lab.error());
        } else if (std::ranges::count(read.labs, lab->name, &Lab::name) > 0) {
            read.problems.append(errorInFile(
                path, {ErrorKind::BadInput, tr("\"name\": Another lab is called %1.").arg(lab->name),
                       tr("Progress is kept by name, so give each lab its own.")}));
        } else {
            read.labs.append(*lab);
        }
    }
    return read;
}

} // namespace scoreline::training
