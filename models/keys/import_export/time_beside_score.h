#pragma once

#include "models/keys/import_export/file_row.h"

namespace scoreline::inline keys {

/// Refuses a row whose score and time disagree, because only the user knows which of the two was edited. They
/// may agree in any unit, and to no more digits than the time has. Beside points or money, a time is just
/// another column, unless the file is an export.
Result<Done> checkTimeBesideScore(const FileRow& row, double score);

} // namespace scoreline::inline keys
