#include "models/indexes/archive/latest_entry_store.h"

#include <QCryptographicHash>
#include <QHash>

namespace scoreline::indexes {
namespace {

constexpr qsizetype idBytes = 16;

QByteArray idOf(char kind, const QByteArray& key, const QByteArray& name)
{
    const QByteArray whole = kind + QByteArray::number(key.size()) + ':' + key + name;
    return QCryptographicHash::hash(whole, QCryptographicHash::Sha256).first(idBytes);
}

QByteArray memberId(const ArchiveEntry& entry)
{
    return idOf('m', entry.index, entry.member.name);
}

QByteArray recordId(const RecordLocation& place)
{
    return idOf(place.field ? 'f' : 'k', place.key, place.field.value_or(QByteArray()));
}

/// Uses literals, because SQLite limits the number of bound values per statement.
QString blobLiteral(const QByteArray& id)
{
    return "x'" + QString::fromLatin1(id.toHex()) + u'\'';
}

Result<QList<RankedEntry>> rankIn(Sql& sql, const ArchivePart& part)
{
    QList<QByteArray> ids;
    QStringList literals;
    for (const ArchiveEntry& entry : part.entries) {
        for (const QByteArray& id : {memberId(entry), recordId(entry.place)}) {
            ids.append(id);
            literals.append(blobLiteral(id));
        }
    }
    QHash<QByteArray, qint64> latest;
    const Result<Done> read =
        sql.run("SELECT id, number FROM latest WHERE id IN (" + literals.join(u',') + u')', {},
                [&](const QVariantList& row) { latest.insert(row[0].toByteArray(), row[1].toLongLong()); });
    if (!read) {
        return fail(read.error());
    }
    QList<RankedEntry> ranked;
    for (qsizetype at = 0; at < part.entries.size(); ++at) {
        const qint64 number = part.firstNumber + at;
        const qint64 lastScore = latest.value(ids[2 * at], -1);
        const qint64 lastRecord = latest.value(ids[2 * at + 1], -1);
        if (lastScore < number || (part.entries[at].record && lastRecord < number)) {
            return fail(ErrorKind::Storage, tr("The archive has been rewritten since the preview."),
                        tr("Start the restore again."));
        }
        ranked.append({part.entries[at], lastScore == number, lastRecord == number,
                       lastRecord >= 0 && lastRecord < number, part.ids[at]});
    }
    return ranked;
}

} // namespace

LatestEntryStore::LatestEntryStore()
    : m_database(inMemory,
                 {{"CREATE TEMP TABLE latest (id BLOB PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID",
                   "CREATE TEMP TABLE unrestored (id BLOB PRIMARY KEY) WITHOUT ROWID"}})
{
}

Task<Done> LatestEntryStore::note(const ArchivePart& part)
{
    return m_database.run<Done>([part](Sql& sql) -> Result<Done> {
        QStringList rows;
        qint64 number = part.firstNumber;
        const auto add = [&](const QByteArray& id) {
            rows.append(u'(' + blobLiteral(id) + u',' + QString::number(number) + u')');
        };
        for (const ArchiveEntry& entry : part.entries) {
            add(memberId(entry));
            if (entry.record) {
                add(recordId(entry.place));
            }
            ++number;
        }
        if (rows.isEmpty()) {
            return Done{};
        }
        // A journal would copy a page for nearly every row, and this database is discarded after a failure.
        return sql.run("PRAGMA temp.journal_mode = OFF").and_then([&](Done) {
            return sql.run("INSERT OR REPLACE INTO latest VALUES " + rows.join(u','));
        });
    });
}

Task<QList<RankedEntry>> LatestEntryStore::rank(const ArchivePart& part)
{
    return m_database.run<QList<RankedEntry>>([part](Sql& sql) { return rankIn(sql, part); });
}

Task<Done> LatestEntryStore::markUnrestored(const QList<RecordLocation>& places)
{
    return m_database.run<Done>([places](Sql& sql) -> Result<Done> {
        const QStringList rows = mapped(
            places, [](const RecordLocation& place) { return u'(' + blobLiteral(recordId(place)) + u')'; });
        return rows.isEmpty() ? Done{}
                              : sql.run("INSERT OR IGNORE INTO unrestored VALUES " + rows.join(u','));
    });
}

Task<bool> LatestEntryStore::isUnrestored(const RecordLocation& place)
{
    return m_database.run<bool>([place](Sql& sql) {
        bool isNoted = false;
        return sql
            .run("SELECT 1 FROM unrestored WHERE id = " + blobLiteral(recordId(place)), {},
                 [&](const QVariantList& /*row*/) { isNoted = true; })
            .map([&](Done) { return isNoted; });
    });
}

} // namespace scoreline::indexes
