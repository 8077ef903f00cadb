#pragma once

#include "models/base/async/task.h"
#include "models/base/store/json_store.h"
#include "models/base/values/score_codec.h"
#include "models/keys/patterns/record_mapping.h"

namespace scoreline::indexes {

/// Where a backfill resumes.
struct BackfillPosition {
    QByteArray cursor;
    /// The first records returned at that cursor. They show if a server restart has invalidated it.
    QList<QByteArray> expectedNames;
    qint64 recordsBefore = 0;
    /// The new key's size at that point.
    qint64 members = 0;
};

/// The progress of a migration to one new key. Its cutover is recorded on the server.
struct Migration {
    /// The address of its server.
    QString server;
    QByteArray newKey;
    /// The key that it is to replace.
    QByteArray key;
    std::optional<RecordMapping> records;
    std::optional<QByteArray> scoreField;
    std::optional<Unit> unit;
    /// Set while a backfill is unfinished.
    std::optional<BackfillPosition> position;
    std::optional<Instant> filledAt;
    std::optional<Instant> comparedAt;
    qint64 differences = 0;
    /// When both keys' newest members were last seen to match while the keys grew.
    std::optional<Instant> inSyncAt;
};

/// One server's migrations in the progress file, which the GUI and the CLI share.
class MigrationStore {
public:
    /// It runs on another thread, so it must capture by value.
    using Change = std::function<void(Migration&)>;

    MigrationStore(QString path, QString server);

    static QString defaultPath();

    /// Most recently changed first.
    Task<QList<Migration>> load();
    /// Returns a blank migration if none is stored.
    Task<Migration> find(QByteArray newKey);
    Task<Done> update(QByteArray newKey, Change change);

private:
    JsonStore<QList<Migration>> m_store;
    QString m_server;
};

} // namespace scoreline::indexes
