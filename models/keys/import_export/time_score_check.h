#pragma once

#include "models/keys/import_export/file_row.h"

namespace scoreline::inline keys {

/// Rejects a row whose score and time disagree, because only the user knows which was edited. They may agree
/// in any unit, at the precision of the time. If the score is not a timestamp, the time is ignored, unless
/// the file is an export.
Result<Done> checkTimeMatchesScore(const FileRow& row, double score);

} // namespace scoreline::inline keys
