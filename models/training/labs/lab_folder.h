#pragma once

#include "models/training/labs/lab.h"

namespace scoreline::training {

inline constexpr qsizetype maxFilesInAFolder = 500;

enum class Subfolders { Skip, OneLevel };

/// The paths of a folder's `.json` files, by the number that their names start with, and then by name.
Result<QStringList> jsonFilesIn(const QString& folder, Subfolders subfolders);

struct LabFolder {
    QList<Lab> labs;
    /// One for each file that is left out.
    QList<Error> problems;
};

LabFolder readLabFolder(const QString& folder);

} // namespace scoreline::training
