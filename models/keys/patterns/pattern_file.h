#pragma once

#include "models/base/store/json_file.h"
#include "models/keys/patterns/pattern.h"

namespace scoreline::inline keys {

/// One entry of a pattern file. An error starts with the field's name.
Result<Pattern> patternFromJson(const QJsonObject& object);
/// Omits the library, which is only ever read from files.
QJsonObject patternToJson(const Pattern& pattern);

extern const JsonFormat<QList<Pattern>> patternFormat;

} // namespace scoreline::inline keys
