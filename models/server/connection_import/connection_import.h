#pragma once

#include "models/server/connection_import/connection_file.h"
#include "models/server/profiles/passwords.h"

namespace scoreline::inline server {

/// Reads the file, skips the connections that are already saved, and gives the others unused names.
Result<ConnectionFile> previewImport(const QString& path, const ProfileStore& store);

/// The connections that are not skipped.
QList<ImportedConnection> importable(const ConnectionFile& file);
/// "3 of 4 connections from Redis Insight can be imported."
QString previewHeadline(const ConnectionFile& file);
/// "db.example.com:6380 · TLS · with its password", or why it is skipped.
QString summaryOf(const ImportedConnection& candidate);

struct ImportOutcome {
    QList<Profile> profiles;
    /// Why the secrets are in memory only.
    std::optional<Error> keychainProblem;
};

/// Saves all the profiles or none, and then their secrets.
Task<ImportOutcome> importProfiles(QList<ImportedConnection> candidates, ProfileStore store,
                                   Passwords passwords);

/// Without secrets, and without the ids that name them in the keychain.
QByteArray exportText(QList<Profile> profiles);
/// Returns the profiles that it wrote.
Result<QList<Profile>> exportProfiles(const ProfileStore& store, const QString& path);

} // namespace scoreline::inline server
