#include "models/indexes/archive/restore_log.h"

#include "models/base/values/bytes.h"

#include <QFileInfo>

namespace scoreline::indexes {
namespace {

/// Never change a released step. The time comes before the checksum, so that a batch's rows are adjacent.
QList<QStringList> migrations()
{
    return {{knownServersTable(),
             "CREATE TABLE restored (server TEXT NOT NULL, archived_ms INTEGER NOT NULL,"
             " checksum INTEGER NOT NULL, PRIMARY KEY (server, archived_ms, checksum)) WITHOUT ROWID"}};
}

/// A table of each entry's time, checksum and position, as literals: SQLite limits bound values.
QString tableOf(const QList<EntryId>& entries)
{
    QStringList rows;
    for (const EntryId& entry : entries) {
        rows.append(u'(' + QString::number(entry.archivedAt) + u',' + QString::number(entry.checksum) + u',' +
                    QString::number(rows.size()) + u')');
    }
    return "(VALUES " + rows.join(u',') + u')';
}

/// The file if it exists, or else its nearest existing parent folder.
QFileInfo nearestExisting(const QString& path)
{
    QFileInfo place(path);
    while (!place.exists() && !place.isRoot()) {
        place = QFileInfo(place.absolutePath());
    }
    return place;
}

} // namespace

RestoreLog::RestoreLog(const QString& address, const ServerFingerprint& fingerprint)
    : m_path(dataPath("restores.sqlite")), m_server{address, fingerprint, true},
      m_database(m_path, migrations())
{
}

Task<Done> RestoreLog::open()
{
    const auto findName = [path = m_path, server = m_server](Sql& sql) -> Result<QString> {
        const QFileInfo place = nearestExisting(path);
        const bool exists = QFileInfo::exists(path);
        if (!place.isWritable() || (!exists && !place.isDir())) {
            return fail(ErrorKind::Storage, tr("%1 cannot be written.").arg(displayText(path.toUtf8())));
        }
        return exists ? findServerName(sql, server) : QString();
    };
    m_name = co_await m_database.run<QString>(findName);
    co_return Done{};
}

Task<QList<bool>> RestoreLog::find(QList<EntryId> entries)
{
    if (m_name.isEmpty() || entries.isEmpty()) {
        co_return QList<bool>(entries.size(), false);
    }
    const auto query = [entries, name = m_name](Sql& sql) {
        QList<bool> found(entries.size(), false);
        return sql
            .run("SELECT column3 FROM " + tableOf(entries) +
                     " CROSS JOIN restored ON server = ? AND archived_ms = column1 AND checksum = column2",
                 {name}, [&](const QVariantList& row) { found[row.first().toLongLong()] = true; })
            .map([&](Done) { return found; });
    };
    co_return co_await m_database.run<QList<bool>>(query);
}

Task<Done> RestoreLog::beginWriting()
{
    const auto begin = [server = m_server](Sql& sql) {
        Result<QString> name;
        const auto note = [&] {
            name = noteServer(sql, server);
            return name.map([](const QString& /*name*/) { return Done{}; });
        };
        // With WAL, a power failure can then lose the last batches, but cannot corrupt the file.
        return sql.run("PRAGMA synchronous = NORMAL")
            .and_then([&](Done) { return sql.transaction(note); })
            .and_then([&](Done) { return name; });
    };
    m_name = co_await m_database.run<QString>(begin);
    co_return Done{};
}

Task<Done> RestoreLog::note(const QList<EntryId>& entries)
{
    Q_ASSERT(!m_name.isEmpty() || entries.isEmpty());
    return m_database.run<Done>([entries, name = m_name](Sql& sql) {
        return entries.isEmpty() ? Done{}
                                 : sql.run("INSERT OR IGNORE INTO restored SELECT ?, column1, column2 FROM " +
                                               tableOf(entries),
                                           {name});
    });
}

Task<Done> RestoreLog::forget(const QList<EntryId>& entries)
{
    return m_database.run<Done>([entries, name = m_name](Sql& sql) {
        return entries.isEmpty() ? Done{}
                                 : sql.run("DELETE FROM restored WHERE (server, archived_ms, checksum) IN"
                                           " (SELECT ?, column1, column2 FROM " +
                                               tableOf(entries) + u')',
                                           {name});
    });
}

} // namespace scoreline::indexes
