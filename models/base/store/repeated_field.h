#pragma once

#include "models/base/error.h"

// Qt's parser silently keeps the last of two fields with the same name.

namespace scoreline::inline base {

struct RepeatedField {
    QString name;
    qint64 firstLine = 0;
    qint64 line = 0;
};

/// The first field that an object has twice, at most `maxDepth` objects down. `json` must be valid.
std::optional<RepeatedField> findRepeatedField(QStringView json, qsizetype maxDepth);

/// For a file that readJsonFile() has accepted. The error names the file, the field and both lines.
Result<Done> refuseRepeatedFields(const QString& path);

} // namespace scoreline::inline base
