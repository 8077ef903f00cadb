#pragma once

#include "models/transfer/file_row.h"
#include "models/transfer/file_text.h"

namespace scoreline {

/// One object on each line.
Result<FileForm> readJsonRows(FileText& text, const RowSink& take);

} // namespace scoreline
