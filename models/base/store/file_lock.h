#pragma once

#include "models/base/error.h"

#include <QLockFile>

#include <memory>

namespace scoreline::inline base {

using FileLock = std::unique_ptr<QLockFile>;

/// Keeps other programs out while a file is read, changed and written back. It makes the folder if need be,
/// and waits up to five seconds for a program that holds the lock.
Result<FileLock> lockForChange(const QString& path);

} // namespace scoreline::inline base
