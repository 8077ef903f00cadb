#pragma once

#include "models/transfer/file_row.h"
#include "models/transfer/file_text.h"

namespace scoreline {

/// Finds the header and with it the separator, and reads the rows below.
Result<FileForm> readCsvRows(FileText& text, const RowSink& take);

} // namespace scoreline
