#include "models/keys/edits/change_locks.h"

#include "models/base/platform/platform.h"
#include "models/base/values/bytes.h"

#include <QFile>

namespace scoreline::inline keys {

class ChangeLock {
public:
    ChangeLock() = default;
    Q_DISABLE_COPY_MOVE(ChangeLock)
    ~ChangeLock()
    {
        if (file.isOpen()) {
            file.remove();
        }
    }

    QFile file;
};

Result<std::shared_ptr<ChangeLock>> ChangeLocks::take(qint64 id)
{
    auto lock = std::make_shared<ChangeLock>();
    if (!m_journalPath.isEmpty()) {
        lock->file.setFileName(pathOf(id));
        if (!lock->file.open(QIODevice::WriteOnly) || !tryLockExclusive(lock->file)) {
            lock->file.close();
            return fail(ErrorKind::Storage,
                        tr("%1 could not be locked.").arg(displayText(pathOf(id).toUtf8())),
                        tr("Check the folder's permissions and free space."));
        }
    }
    m_own.removeIf([](decltype(m_own)::iterator entry) { return entry->expired(); });
    m_own.insert(id, lock);
    return lock;
}

bool ChangeLocks::isHeld(qint64 id)
{
    if (m_journalPath.isEmpty()) {
        return !m_own.value(id).expired();
    }
    QFile file(pathOf(id));
    if (!file.open(QIODevice::ReadWrite | QIODevice::ExistingOnly)) {
        return file.exists();
    }
    if (!tryLockExclusive(file)) {
        return true;
    }
    file.remove();
    return false;
}

QString ChangeLocks::pathOf(qint64 id) const
{
    return QStringLiteral("%1-%2.lock").arg(m_journalPath, QString::number(id));
}

} // namespace scoreline::inline keys
