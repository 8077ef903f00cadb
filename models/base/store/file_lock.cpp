#include "models/base/store/file_lock.h"

#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"

#include <QDeadlineTimer>
#include <QThread>

namespace scoreline::inline base {

Result<FileLock> lockForChange(const QString& path)
{
    constexpr int pauseMs = 5;
    const QDeadlineTimer deadline(std::chrono::seconds(5));
    makePrivateFolderFor(path);
    auto lock = std::make_unique<QLockFile>(path + ".lock");
    // QLockFile's own wait doubles its pauses, so that it would try only six times.
    while (!lock->tryLock() && lock->error() == QLockFile::LockFailedError && !deadline.hasExpired()) {
        QThread::msleep(pauseMs);
    }
    if (!lock->isLocked()) {
        return fail(ErrorKind::Storage, tr("%1 could not be locked.").arg(displayText(path.toUtf8())),
                    tr("Check the folder's permissions and free space."));
    }
    return lock;
}

} // namespace scoreline::inline base
