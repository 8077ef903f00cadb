#pragma once

#include "models/base/error.h"

#include <QJsonObject>

namespace scoreline::inline base {

/// readJsonFile() for a file that users edit: no field may stand twice, and `list` must be a list.
Result<QJsonObject> readListFile(const QString& path, int newestFormat, const QString& list);

} // namespace scoreline::inline base
