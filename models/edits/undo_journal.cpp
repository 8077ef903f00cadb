#include "models/edits/undo_journal.h"

#include "models/core/score.h"
#include "models/store/locations.h"

namespace scoreline {
namespace {

constexpr qint64 bytesPerChange = 256;

const QList<QStringList>& migrations()
{
    // Names carry a leading byte, because Qt binds empty bytes as NULL. Scores are text, which keeps every
    // digit.
    static const QList<QStringList> steps = {
        {"CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, server TEXT NOT NULL, key BLOB NOT "
         "NULL,"
         " kind INTEGER NOT NULL, summary TEXT NOT NULL, time_ms INTEGER NOT NULL, expiry_before_ms INTEGER,"
         " expiry_after_ms INTEGER, bytes INTEGER NOT NULL, undone INTEGER NOT NULL DEFAULT 0)",
         "CREATE TABLE edits (change INTEGER NOT NULL, member BLOB NOT NULL, before TEXT, after TEXT,"
         " PRIMARY KEY (change, member)) WITHOUT ROWID",
         "CREATE TRIGGER forget_edits AFTER DELETE ON changes BEGIN DELETE FROM edits WHERE change = old.id; "
         "END"}};
    return steps;
}

QVariant storedName(const QByteArray& name)
{
    return QByteArray(':' + name);
}

QByteArray nameIn(const QVariant& stored)
{
    return stored.toByteArray().mid(1);
}

QVariant storedScore(std::optional<double> score)
{
    return score ? QVariant(QString::fromLatin1(scoreText(*score))) : QVariant();
}

QVariant storedTime(std::optional<Instant> time)
{
    return time ? QVariant(
                      qint64{std::chrono::floor<std::chrono::milliseconds>(time->time_since_epoch()).count()})
                : QVariant();
}

std::optional<Instant> timeIn(const QVariant& stored)
{
    return stored.isNull() ? std::nullopt
                           : std::optional(Instant(std::chrono::milliseconds(stored.toLongLong())));
}

Result<Done> forgetOldest(Sql& sql, qint64 keptId)
{
    return sql.run("DELETE FROM changes WHERE id <> ? AND id IN (SELECT id FROM"
                   " (SELECT id, sum(bytes) OVER (ORDER BY id DESC) AS newer FROM changes) WHERE newer > ?)",
                   {keptId, maxJournalBytes});
}

} // namespace

UndoJournal::UndoJournal(const QString& path, QString server)
    : m_server(std::move(server)), m_database(path, migrations())
{
}

QString UndoJournal::defaultPath()
{
    return dataPath("undo.sqlite");
}

Task<qint64> UndoJournal::begin(const RecordedChange& change)
{
    const QVariantList values{m_server,
                              storedName(change.key),
                              static_cast<int>(change.kind),
                              change.summary,
                              storedTime(localNow()),
                              storedTime(change.expiryBefore),
                              storedTime(change.expiryAfter),
                              bytesPerChange + change.key.size()};
    return m_database.run<qint64>([values](Sql& sql) {
        qint64 id = 0;
        return sql
            .run("INSERT INTO changes (server, key, kind, summary, time_ms, expiry_before_ms, "
                 "expiry_after_ms, bytes)"
                 " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                 values)
            .and_then([&](Done) {
                return sql.run("SELECT last_insert_rowid()", {},
                               [&](const QVariantList& row) { id = row[0].toLongLong(); });
            })
            .and_then([&](Done) { return forgetOldest(sql, id); })
            .map([&](Done) { return id; });
    });
}

Task<Done> UndoJournal::add(qint64 id, const QList<MemberEdit>& edits)
{
    return m_database.run<Done>([id, edits](Sql& sql) {
        return sql.transaction([&] {
            Result<Done> outcome = Done{};
            qint64 bytes = 0;
            for (const MemberEdit& edit : edits) {
                bytes += journalBytesFor(edit.member.size());
                outcome = outcome.and_then([&](Done) {
                    return sql.run(
                        "INSERT OR REPLACE INTO edits VALUES (?, ?, ?, ?)",
                        {id, storedName(edit.member), storedScore(edit.before), storedScore(edit.after)});
                });
            }
            return outcome
                .and_then([&](Done) {
                    return sql.run("UPDATE changes SET bytes = bytes + ? WHERE id = ?", {bytes, id});
                })
                .and_then([&](Done) { return forgetOldest(sql, id); });
        });
    });
}

Task<Done> UndoJournal::withdraw(qint64 id, const QList<MemberEdit>& edits)
{
    return m_database.run<Done>([id, edits](Sql& sql) {
        return sql.transaction([&] {
            Result<Done> outcome = Done{};
            for (const MemberEdit& edit : edits) {
                outcome = outcome.and_then([&](Done) {
                    return sql.run("DELETE FROM edits WHERE change = ? AND member = ?",
                                   {id, storedName(edit.member)});
                });
            }
            return outcome;
        });
    });
}

Task<Done> UndoJournal::discard(qint64 id)
{
    return m_database.run<Done>([id](Sql& sql) { return sql.run("DELETE FROM changes WHERE id = ?", {id}); });
}

Task<Done> UndoJournal::markUndone(qint64 id, bool wasSkipped)
{
    return m_database.run<Done>([=](Sql& sql) {
        return sql.run("UPDATE changes SET undone = ? WHERE id = ?", {wasSkipped ? 2 : 1, id});
    });
}

Task<QList<RecordedChange>> UndoJournal::changes()
{
    return m_database.run<QList<RecordedChange>>([server = m_server](Sql& sql) {
        QList<RecordedChange> changes;
        const auto readRow = [&](const QVariantList& row) {
            changes.append({row[0].toLongLong(), static_cast<RecordedChange::Kind>(row[1].toInt()),
                            nameIn(row[2]), row[3].toString(), timeIn(row[4]).value_or(Instant()),
                            timeIn(row[5]), timeIn(row[6]), row[7].toBool(), row[7].toInt() == 2});
        };
        return sql
            .run("SELECT id, kind, key, summary, time_ms, expiry_before_ms, expiry_after_ms, undone FROM "
                 "changes"
                 " WHERE server = ? ORDER BY id DESC",
                 {server}, readRow)
            .map([&](Done) { return changes; });
    });
}

Task<QSet<QByteArray>> UndoJournal::overtakenIn(qint64 id)
{
    return m_database.run<QSet<QByteArray>>([id](Sql& sql) {
        QSet<QByteArray> names;
        return sql
            .run("SELECT member FROM changes AS own JOIN changes AS later USING (server, key) JOIN edits ON "
                 "change = later.id"
                 " WHERE own.id = ? AND later.id > own.id AND later.undone <> 1",
                 {id}, [&](const QVariantList& row) { names.insert(nameIn(row[0])); })
            .map([&](Done) { return names; });
    });
}

Task<QList<MemberEdit>> UndoJournal::editsOf(qint64 id)
{
    return m_database.run<QList<MemberEdit>>([id](Sql& sql) {
        QList<MemberEdit> edits;
        const auto readRow = [&](const QVariantList& row) {
            edits.append(
                {nameIn(row[0]), parseScore(row[1].toByteArray()), parseScore(row[2].toByteArray())});
        };
        return sql.run("SELECT member, before, after FROM edits WHERE change = ?", {id}, readRow)
            .map([&](Done) { return edits; });
    });
}

} // namespace scoreline
