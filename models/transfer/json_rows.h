#pragma once

#include "models/transfer/file_row.h"

namespace scoreline {

/// One object on each line.
Result<FileRows> readJsonRows(const QByteArray& text, const std::stop_token& stop);

} // namespace scoreline
