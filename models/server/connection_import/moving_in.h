#pragma once

#include "models/server/connection_import/connection_file.h"
#include "models/server/profiles/passwords.h"

namespace scoreline::inline server {

/// Reads the file, leaves out the connections that are there already, and gives the others names that are
/// free.
Result<ConnectionFile> previewImport(const QString& path, const ProfileStore& store);

/// Those without an obstacle.
QList<Newcomer> importable(const ConnectionFile& file);
/// "3 of 4 connections from Redis Insight can be imported."
QString previewHeadline(const ConnectionFile& file);
/// "db.example.com:6380 · TLS · with its password", or why it is left out.
QString summaryOf(const Newcomer& newcomer);

struct ImportOutcome {
    QList<Profile> profiles;
    /// Why the secrets are in memory only.
    std::optional<Error> keychainProblem;
};

/// Saves all the profiles or none, and then their secrets.
Task<ImportOutcome> importProfiles(QList<Newcomer> newcomers, ProfileStore store, Passwords passwords);

/// Without secrets, and without the ids that name them in the keychain.
QByteArray exportText(QList<Profile> profiles);
/// Gives the profiles that it wrote.
Result<QList<Profile>> exportProfiles(const ProfileStore& store, const QString& path);

} // namespace scoreline::inline server
