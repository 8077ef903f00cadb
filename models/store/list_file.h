#pragma once

#include "models/core/error.h"

#include <QJsonObject>

namespace scoreline {

/// readJsonFile() for a file that users edit: no field may stand twice, and `list` must be a list.
Result<QJsonObject> readListFile(const QString& path, int newestFormat, const QString& list);

} // namespace scoreline
