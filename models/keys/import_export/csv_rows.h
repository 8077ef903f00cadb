#pragma once

#include "models/keys/import_export/file_row.h"
#include "models/keys/import_export/file_text.h"

namespace scoreline::inline keys {

/// Finds the header and with it the separator, and reads the rows below.
Result<FileTraits> readCsvRows(FileText& text, const RowSink& take);

} // namespace scoreline::inline keys
