#pragma once

#include "models/transfer/file_row.h"

namespace scoreline {

/// One object on each line.
Result<FileRows> readJsonRows(const QByteArray& text);

} // namespace scoreline
