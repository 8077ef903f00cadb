#pragma once

#include "models/transfer/file_row.h"

namespace scoreline {

/// Finds the header and with it the separator, and reads the rows below.
Result<FileRows> readCsvRows(const QByteArray& text, const std::stop_token& stop);

} // namespace scoreline
