#pragma once

#include "models/server/connection_import/connection_file.h"

#include <QJsonArray>

namespace scoreline::inline server {

enum class Tool { RedisInsight, AnotherManager, TinyRdm, RespApp };

/// Identifies the tool behind a plain JSON list, by the fields that only one tool writes.
std::optional<Tool> toolThatWrote(const QJsonArray& entries);

/// Groups are flattened. It stops just past the limit on connections.
ConnectionFile readToolExport(Tool tool, const QJsonArray& entries);

} // namespace scoreline::inline server
