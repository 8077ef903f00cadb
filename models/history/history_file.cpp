#include "models/history/history_file.h"

#include "models/base/values/bytes.h"
#include "models/history/history_schema.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QLockFile>

namespace scoreline::history {
namespace {

constexpr int lockWaitMilliseconds = 5000;

} // namespace

QString HistoryFile::takeNotice()
{
    const QMutexLocker locked(&m_noticeLock);
    return std::exchange(m_notice, {});
}

Result<Done> HistoryFile::open()
{
    // Another process may have renamed the file, or the user may have deleted it.
    const QFileInfo named(m_path);
    if (m_sql && (m_path == inMemory || (named.exists() && named.birthTime() == m_birth))) {
        return Done{};
    }
    close();
    auto sql = std::make_unique<Sql>(m_path, historyMigrations(), firstHistoryVersion);
    // SQLite does not wait for locks while switching a new file to WAL, so two first starts can collide.
    const QDeadlineTimer deadline(1s);
    const QString waitForLocks = QStringLiteral("PRAGMA busy_timeout = %1").arg(lockWaitMilliseconds);
    Result<Done> opened = sql->run(waitForLocks);
    while (!opened && opened.error().detail == ErrorDetail::DatabaseLocked && !deadline.hasExpired()) {
        QThread::msleep(10);
        opened = sql->run(waitForLocks);
    }
    // With WAL and this setting, a power cut can lose the last rounds but cannot corrupt the file.
    return opened.and_then([&](Done) { return sql->run("PRAGMA synchronous = NORMAL"); })
        .and_then([&](Done) { return sql->run("PRAGMA journal_size_limit = 16777216"); })
        .map([&](Done) {
            m_sql = std::move(sql);
            m_birth = QFileInfo(m_path).birthTime();
            return Done{};
        });
}

bool HistoryFile::isDamaged() const
{
    Sql sql(m_path, historyMigrations(), firstHistoryVersion);
    bool isIntact = true;
    Result<Done> checked = sql.run("PRAGMA integrity_check(1)", {},
                                   [&](const QVariantList& row) { isIntact = row.first() == "ok"; });
    for (const QString& probe : historyProbes()) {
        checked = checked.and_then([&](Done) { return sql.run(probe); });
    }
    return !isIntact || (!checked && checked.error().detail == ErrorDetail::DatabaseDamaged);
}

Result<Done> HistoryFile::recover()
{
    close();
    // Another process may have found the same damage and already replaced the file.
    QLockFile lock(m_path + ".lock");
    const bool isLocked = lock.tryLock(lockWaitMilliseconds);
    if (!isDamaged()) {
        return Done{};
    }
    const QString shownPath = displayText(m_path.toUtf8());
    const QString aside = m_path + QDateTime::currentDateTimeUtc().toString("'.damaged-'yyyyMMdd-hhmmss-") +
                          QString::fromLatin1(randomHex(2));
    if (!isLocked || !QFile::rename(m_path, aside)) {
        return fail(ErrorKind::Storage, tr("%1 is damaged and could not be renamed.").arg(shownPath),
                    tr("Move or delete it to start a new history."));
    }
    for (const char* companion : {"-wal", "-shm", "-journal"}) {
        QFile::rename(m_path + companion, aside + companion);
    }
    const QMutexLocker locked(&m_noticeLock);
    m_notice = tr("The history file was damaged and has been renamed to %1. A new file was created, with an "
                  "empty watch list.")
                   .arg(displayText(aside.toUtf8()));
    return Done{};
}

} // namespace scoreline::history
