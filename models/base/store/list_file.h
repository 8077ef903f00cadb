#pragma once

#include "models/base/error.h"

#include <QJsonObject>

namespace scoreline::inline base {

/// readJsonFile() for a file that users edit: no field may appear twice, and `list` must be an array.
Result<QJsonObject> readListFile(const QString& path, int newestFormat, const QString& list);

} // namespace scoreline::inline base
