#pragma once

#include "models/indexes/archive/archive_entry.h"
#include "models/server/session/known_servers.h"

namespace scoreline::indexes {

/// Records which entries have been restored to one server. The log is in the data folder and identifies
/// entries by checksum, so an archive may be read-only, copied, concatenated or split.
class RestoreLog {
public:
    RestoreLog(const QString& address, const ServerFingerprint& fingerprint);

    /// Fails if the file cannot be used. Does not create it.
    Task<Done> open();
    /// For each entry, whether it has been restored.
    Task<QList<bool>> find(QList<EntryId> entries);

    /// Call this before note() and forget().
    Task<Done> beginWriting();
    Task<Done> note(const QList<EntryId>& entries);
    Task<Done> forget(const QList<EntryId>& entries);

private:
    QString m_path;
    ServerAtAddress m_server;
    /// The server's name in the file. Empty while there is no file.
    QString m_name;
    Database m_database;
};

} // namespace scoreline::indexes
