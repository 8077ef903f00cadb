#include "models/store/file_lock.h"

#include "models/core/bytes.h"
#include "models/store/locations.h"

#include <chrono>

namespace scoreline {

Result<FileLock> lockForChange(const QString& path)
{
    constexpr std::chrono::seconds longestWait{5};
    makePrivateFolderFor(path);
    auto lock = std::make_unique<QLockFile>(path + ".lock");
    if (!lock->tryLock(longestWait)) {
        return fail(ErrorKind::Storage, tr("%1 could not be locked.").arg(displayText(path.toUtf8())),
                    tr("Check the folder's permissions and free space."));
    }
    return lock;
}

} // namespace scoreline
