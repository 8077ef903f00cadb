#pragma once

#include "models/base/error.h"

// Qt's parser keeps the last of two fields with one name, and says nothing.

namespace scoreline::inline base {

struct RepeatedField {
    QString name;
    qint64 firstLine = 0;
    qint64 line = 0;
};

/// The first field that an object has twice, at most `deepest` objects down. `json` must be valid.
std::optional<RepeatedField> findRepeatedField(QStringView json, qsizetype deepest);

/// For a file that readJsonFile() has accepted. The error names the file, the field and both lines.
Result<Done> refuseRepeatedFields(const QString& path);

} // namespace scoreline::inline base
