#pragma once

#include "models/keys/import_export/file_row.h"
#include "models/keys/import_export/file_text.h"

namespace scoreline::inline keys {

/// One object on each line.
Result<FileTraits> readJsonRows(FileText& text, const RowSink& take);

} // namespace scoreline::inline keys
