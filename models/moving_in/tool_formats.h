#pragma once

#include "models/moving_in/connection_file.h"

#include <QJsonArray>

namespace scoreline {

enum class Tool { RedisInsight, AnotherManager, TinyRdm, RespApp };

/// For a plain JSON list, by the fields that only one tool writes.
std::optional<Tool> toolThatWrote(const QJsonArray& entries);

/// Groups are flattened. It stops just past the limit on connections.
ConnectionFile readToolExport(Tool tool, const QJsonArray& entries);

} // namespace scoreline
