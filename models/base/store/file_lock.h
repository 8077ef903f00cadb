#pragma once

#include "models/base/error.h"

#include <QLockFile>

#include <memory>

namespace scoreline::inline base {

using FileLock = std::unique_ptr<QLockFile>;

/// Keeps other programs out while a file is read, changed and written back. It makes the folder if need be,
/// and waits up to five seconds for a program that holds the lock.
Result<FileLock> lockForChange(const QString& path);

/// Calls `read(path)` and then `changeAndWrite(content)` under the lock, so that two changes at once are both
/// kept. A file that cannot be read is left as it is.
template <typename Read, typename Write>
auto changeFile(const QString& path, const Read& read, const Write& changeAndWrite)
{
    return lockForChange(path).and_then([&](const FileLock&) { return read(path).and_then(changeAndWrite); });
}

} // namespace scoreline::inline base
