#pragma once

#include "models/base/error.h"

namespace scoreline::inline base {

/// A count as people type it: `10000`, `10,000`, `10 000` or `10_000`. It may be negative.
Result<qint64> parseInteger(const QString& text);

/// Removes thousands separators from a number that may have a fraction: `1,797,757,205` or `10,000`. Rejects
/// a comma that could be a decimal mark, as in `1,5` or `1,250`. Other text is returned unchanged.
Result<QString> withoutGroupingCommas(const QString& number);

} // namespace scoreline::inline base
