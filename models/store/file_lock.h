#pragma once

#include "models/core/error.h"

#include <QLockFile>

#include <memory>

namespace scoreline {

using FileLock = std::unique_ptr<QLockFile>;

/// Keeps other programs out while a file is read, changed and written back. It makes the folder if need be,
/// and may wait some seconds, so it is not for the window's thread.
Result<FileLock> lockForChange(const QString& path);

} // namespace scoreline
