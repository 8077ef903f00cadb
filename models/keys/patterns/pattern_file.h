#pragma once

#include "models/keys/patterns/pattern.h"

#include <QJsonObject>

namespace scoreline::inline keys {

/// One entry of a pattern file. An error starts with the field's name.
Result<Pattern> patternFromJson(const QJsonObject& object);
/// Omits the library, which is only ever read from files.
QJsonObject patternToJson(const Pattern& pattern);

/// A mistake is reported with the file, the pattern's number and the field.
Result<QList<Pattern>> readPatternFile(const QString& path);
Result<Done> writePatternFile(const QString& path, const QList<Pattern>& patterns);

} // namespace scoreline::inline keys
