#pragma once

#include "models/base/async/task.h"
#include "models/base/values/score_codec.h"
#include "models/keys/patterns/record_mapping.h"

namespace scoreline::indexes {

/// Where a backfill goes on.
struct BackfillPlace {
    QByteArray cursor;
    /// The first records of the step at that cursor. A cursor means nothing to a server that has restarted,
    /// and these tell.
    QList<QByteArray> landmarks;
    qint64 recordsBefore = 0;
    /// The new key's size by then.
    qint64 members = 0;
};

/// How far the move to one new key has come. Whether it was cut over is on the server.
struct Migration {
    QByteArray newKey;
    /// The key that it is to replace.
    QByteArray key;
    std::optional<RecordMapping> records;
    std::optional<QByteArray> scoreField;
    std::optional<Unit> unit;
    /// Of a backfill that has not got to its end.
    std::optional<BackfillPlace> place;
    std::optional<Instant> filledAt;
    std::optional<Instant> comparedAt;
    qint64 differences = 0;
    /// When the newest members of both keys were last seen to agree while they grew.
    std::optional<Instant> inStepAt;
};

/// One server's migrations in the progress file, which the window and the command line share. Every change
/// reads it again first, on another thread, and a file that cannot be read is never replaced.
class MigrationStore {
public:
    /// It runs on another thread, so it must capture by value.
    using Change = std::function<void(Migration&)>;

    /// `Database::inMemory` keeps nothing on disk.
    MigrationStore(QString path, QString server) : m_path(std::move(path)), m_server(std::move(server)) {}

    static QString defaultPath();

    /// The latest changed first.
    Task<QList<Migration>> load();
    /// A blank one if nothing is known.
    Task<Migration> find(QByteArray newKey);
    Task<Done> update(QByteArray newKey, Change change);

private:
    QString m_path;
    QString m_server;
    QList<Migration> m_inMemory;
};

} // namespace scoreline::indexes
