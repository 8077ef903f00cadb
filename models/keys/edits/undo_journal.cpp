#include "models/keys/edits/undo_journal.h"

#include "models/base/store/sql_steps.h"
#include "models/base/values/number_text.h"
#include "models/base/values/score.h"
#include "models/base/values/time_text.h"
#include "models/keys/edits/change_locks.h"
#include "models/keys/edits/edit_batches.h"

#include <QBitArray>

namespace scoreline::inline keys {
namespace {

/// The journal space that a change is charged without its edits.
const char* const bytesOfChange = "255 + length(key)";

const QList<QStringList>& migrations()
{
    // Names have a leading byte, as Qt binds empty bytes as NULL. Scores are text, to keep every digit.
    static const QString forgetEdits = "CREATE TRIGGER forget_edits AFTER DELETE ON changes"
                                       " BEGIN DELETE FROM edits WHERE change = old.id; END";
    static const QString changes =
        "CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, server TEXT NOT NULL,"
        " key BLOB NOT NULL, kind INTEGER NOT NULL, summary TEXT NOT NULL, time_ms INTEGER NOT NULL,"
        " expiry_before_ms INTEGER, expiry_after_ms INTEGER, bytes INTEGER NOT NULL,"
        " undone INTEGER NOT NULL DEFAULT 0)";
    static const QString editsByName =
        "CREATE TABLE edits (change INTEGER NOT NULL, member BLOB NOT NULL, before TEXT, after TEXT,"
        " PRIMARY KEY (change, member)) WITHOUT ROWID";
    // Keeping millions in the order of their names rewrites a page for each.
    static const QString editsByNumber =
        "CREATE TABLE edits (change INTEGER NOT NULL, number INTEGER NOT NULL, member BLOB NOT NULL,"
        " before TEXT, after TEXT, PRIMARY KEY (change, number))";
    static const QString numberEdits =
        "INSERT INTO edits SELECT change, row_number() OVER (PARTITION BY change) - 1, member, before, after"
        " FROM edits_by_name";
    static const QList<QStringList> steps = {{changes, editsByName, forgetEdits},
                                             {"ALTER TABLE changes ADD fingerprint TEXT",
                                              "ALTER TABLE changes ADD undoable INTEGER NOT NULL DEFAULT 1",
                                              "ALTER TABLE changes ADD ended INTEGER NOT NULL DEFAULT 1",
                                              "ALTER TABLE changes ADD written_ms INTEGER NOT NULL DEFAULT 0",
                                              "UPDATE changes SET written_ms = time_ms",
                                              "DROP TRIGGER forget_edits",
                                              "ALTER TABLE edits RENAME TO edits_by_name", editsByNumber,
                                              numberEdits, "DROP TABLE edits_by_name", forgetEdits}};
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
    return time ? QVariant(unixMilliseconds(*time)) : QVariant();
}

std::optional<Instant> timeIn(const QVariant& stored)
{
    return stored.isNull() ? std::nullopt
                           : std::optional(Instant(std::chrono::milliseconds(stored.toLongLong())));
}

/// Another process may lock the file for several seconds while it drops a large change.
Result<Done> inTransaction(Sql& sql, const std::function<void(SqlSteps&)>& work)
{
    return sql.run("PRAGMA busy_timeout = 60000").and_then([&](Done) {
        return sql.transaction([&] {
            SqlSteps steps(sql);
            work(steps);
            return steps.outcome;
        });
    });
}

qint64 numberFrom(SqlSteps& steps, const QString& query, const QVariantList& values = {})
{
    return steps.column(query, values).value(0).toLongLong();
}

/// Drops the oldest droppable changes until the rest fit. Returns the bytes that still do not fit.
qint64 dropOldest(SqlSteps& steps, ChangeLocks& locks, JournalLimits limits)
{
    qint64 excess = numberFrom(steps, "SELECT sum(bytes) FROM changes") - limits.bytes;
    if (excess <= 0) {
        return 0;
    }
    QVariantList forgotten;
    steps.run("SELECT id, bytes, ended FROM changes WHERE abs(? - written_ms) >= ? ORDER BY id",
              {storedTime(localNow()), qint64{std::chrono::milliseconds(limits.keptFor).count()}},
              [&](const QVariantList& row) {
                  if (excess > 0 && (row[2].toBool() || !locks.isHeld(row[0].toLongLong()))) {
                      forgotten.append(row[0]);
                      excess -= row[1].toLongLong();
                  }
              });
    for (const QVariant& id : excess > 0 ? QVariantList() : forgotten) {
        steps.run("DELETE FROM changes WHERE id = ?", {id});
    }
    return std::max<qint64>(excess, 0);
}

/// Reserves at least this many bytes for the change's edits.
void reserve(SqlSteps& steps, ChangeLocks& locks, JournalLimits limits, qint64 id, qint64 bytes)
{
    steps.run(QStringLiteral("UPDATE changes SET bytes = max(bytes, %1 + ?), written_ms = ? WHERE id = ?")
                  .arg(bytesOfChange),
              {bytes, storedTime(localNow()), id});
    if (bytes > limits.bytes / 2) {
        steps.outcome = fail(
            ErrorKind::SafetyStop,
            tr("The undo journal has a limit of %1 for one change.").arg(byteSizeText(limits.bytes / 2)));
    } else if (dropOldest(steps, locks, limits) > 0 && bytes > 0) {
        steps.outcome = fail(ErrorKind::SafetyStop,
                             tr("The undo journal is full of changes that are running or under %1 old.")
                                 .arg(durationText(limits.keptFor)));
    }
}

} // namespace

UndoJournal::UndoJournal(const QString& path, QString server, JournalLimits limits)
    : m_server(std::move(server)), m_limits(limits),
      m_locks(std::make_shared<ChangeLocks>(path == inMemory ? QString() : path)),
      m_database(path, migrations())
{
}

QString UndoJournal::defaultPath()
{
    return dataPath("undo.sqlite");
}

Task<StartedChange> UndoJournal::begin(const RecordedChange& change, qint64 bytes)
{
    const QVariantList values{m_server,
                              storedName(change.key),
                              static_cast<int>(change.kind),
                              change.summary,
                              storedTime(localNow()),
                              storedTime(change.expiryBefore),
                              storedTime(change.expiryAfter),
                              change.fingerprint,
                              change.isUndoable};
    return m_database.run<StartedChange>([values, bytes, locks = m_locks, limits = m_limits](Sql& sql) {
        StartedChange started;
        const auto insert = [&](SqlSteps& steps) {
            steps.run("INSERT INTO changes (server, key, kind, summary, time_ms, expiry_before_ms,"
                      " expiry_after_ms, fingerprint, undoable, bytes, ended)"
                      " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)",
                      values);
            started.id = numberFrom(steps, "SELECT last_insert_rowid()");
            // The lock comes before the commit, so that nobody sees the change without it.
            steps.outcome = steps.outcome.and_then([&](Done) { return locks->take(started.id); })
                                .map([&](const std::shared_ptr<ChangeLock>& lock) {
                                    started.lock = lock;
                                    return Done{};
                                });
            reserve(steps, *locks, limits, started.id, bytes);
            if (!steps.outcome) {
                started.lock.reset();
            }
        };
        return inTransaction(sql, insert).map([&](Done) { return started; });
    });
}

Task<Done> UndoJournal::add(qint64 id, qint64 first, const QList<MemberEdit>& edits, qint64 bytes)
{
    return m_database.run<Done>([=, locks = m_locks, limits = m_limits](Sql& sql) {
        return inTransaction(sql, [&](SqlSteps& steps) {
            reserve(steps, *locks, limits, id, bytes);
            const QString insert = "INSERT INTO edits VALUES (?, ?, ?, ?, ?)";
            qint64 number = first;
            for (const MemberEdit& edit : edits) {
                steps.run(insert, {id, number++, storedName(edit.member), storedScore(edit.before),
                                   storedScore(edit.after)});
            }
        });
    });
}

Task<Done> UndoJournal::withdraw(qint64 id, const QList<qint64>& numbers)
{
    return m_database.run<Done>([id, numbers](Sql& sql) {
        return inTransaction(sql, [&](SqlSteps& steps) {
            for (const qint64 number : numbers) {
                steps.run("DELETE FROM edits WHERE change = ? AND number = ?", {id, number});
            }
        });
    });
}

Task<Done> UndoJournal::end(qint64 id, qint64 bytes)
{
    return m_database.run<Done>([id, bytes](Sql& sql) {
        return sql.run(
            QStringLiteral("UPDATE changes SET ended = 1, bytes = %1 + ?, written_ms = ? WHERE id = ?")
                .arg(bytesOfChange),
            {bytes, storedTime(localNow()), id});
    });
}

Task<Done> UndoJournal::markNotUndoable(qint64 id)
{
    return m_database.run<Done>([id](Sql& sql) {
        return inTransaction(sql, [&](SqlSteps& steps) {
            steps.run(
                QStringLiteral("UPDATE changes SET undoable = 0, bytes = %1 WHERE id = ?").arg(bytesOfChange),
                {id});
            steps.run("DELETE FROM edits WHERE change = ?", {id});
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
        return inTransaction(sql, [&](SqlSteps& steps) {
            // If two undos run at once, the second finds nothing to do and must not overwrite the result.
            steps.run("UPDATE changes SET undone = ? WHERE id = ? AND undone <> 1", {wasSkipped ? 2 : 1, id});
        });
    });
}

Task<QList<RecordedChange>> UndoJournal::changes()
{
    return m_database.run<QList<RecordedChange>>([server = m_server, locks = m_locks](Sql& sql) {
        QList<RecordedChange> changes;
        const auto readRow = [&](const QVariantList& row) {
            changes.append({.id = row[0].toLongLong(),
                            .kind = static_cast<RecordedChange::Kind>(row[1].toInt()),
                            .key = nameIn(row[2]),
                            .summary = row[3].toString(),
                            .time = timeIn(row[4]).value_or(Instant()),
                            .expiryBefore = timeIn(row[5]),
                            .expiryAfter = timeIn(row[6]),
                            .isUndone = row[7].toBool(),
                            .wasSkipped = row[7].toInt() == 2,
                            .fingerprint = row[8].toString(),
                            .isUndoable = row[9].toBool(),
                            .isRunning = !row[10].toBool() && locks->isHeld(row[0].toLongLong())});
        };
        return sql
            .run("SELECT id, kind, key, summary, time_ms, expiry_before_ms, expiry_after_ms, undone,"
                 " fingerprint, undoable, ended FROM changes WHERE server = ? ORDER BY id DESC",
                 {server}, readRow)
            .map([&](Done) { return changes; });
    });
}

Task<qint64> UndoJournal::countEdits(qint64 id)
{
    return m_database.run<qint64>([id](Sql& sql) {
        SqlSteps steps(sql);
        const qint64 count = numberFrom(steps, "SELECT count(*) FROM edits WHERE change = ?", {id});
        return steps.outcome.map([count](Done) { return count; });
    });
}

Task<QList<NumberedEdit>> UndoJournal::editsOf(qint64 id, qint64 below)
{
    return m_database.run<QList<NumberedEdit>>([id, below](Sql& sql) -> Result<QList<NumberedEdit>> {
        SqlSteps steps(sql);
        const QString rows = " FROM edits WHERE change = ? AND number < ? ORDER BY number DESC LIMIT ?";
        // SQLite knows a length without reading the bytes.
        QVariantList lengths = steps.column("SELECT length(member)" + rows, {id, below, editsReadAtOnce});
        const qsizetype count = takeBatch(lengths, editsReadAtOnce, [](const QVariant& length) {
                                    return length.toLongLong();
                                }).size();
        QList<NumberedEdit> edits;
        steps.run(
            "SELECT number, member, before, after" + rows, {id, below, count}, [&](const QVariantList& row) {
                edits.append(
                    {row[0].toLongLong(),
                     {nameIn(row[1]), parseScore(row[2].toByteArray()), parseScore(row[3].toByteArray())}});
            });
        if (steps.column("SELECT id FROM changes WHERE id = ?", {id}).isEmpty() && steps.outcome) {
            return fail(ErrorKind::Conflict,
                        tr("Change %1 has just been dropped from the undo journal.").arg(id),
                        tr("Nothing was written."));
        }
        return steps.outcome.map([&](Done) { return edits; });
    });
}

Task<QBitArray> UndoJournal::editsSharedWith(qint64 id, const QList<qint64>& others)
{
    const QStringList ids = mapped(others, [](qint64 other) { return QString::number(other); });
    return m_database.run<QBitArray>([id, ids](Sql& sql) {
        SqlSteps steps(sql);
        QBitArray shared(numberFrom(steps, "SELECT max(number) + 1 FROM edits WHERE change = ?", {id}));
        if (!ids.isEmpty()) {
            steps.run(QStringLiteral("SELECT number FROM edits WHERE change = %1 AND member IN"
                                     " (SELECT member FROM edits WHERE change IN (%2))")
                          .arg(QString::number(id), ids.join(u',')),
                      {}, [&](const QVariantList& row) { shared.setBit(row[0].toLongLong()); });
        }
        return steps.outcome.map([&](Done) { return shared; });
    });
}

} // namespace scoreline::inline keys
