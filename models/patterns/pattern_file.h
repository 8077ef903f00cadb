#pragma once

#include "models/patterns/pattern.h"

namespace scoreline {

/// A mistake is reported with the file, the pattern's number and the field.
Result<QList<Pattern>> readPatternFile(const QString& path);
Result<Done> writePatternFile(const QString& path, const QList<Pattern>& patterns);

} // namespace scoreline
