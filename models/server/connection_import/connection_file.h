#pragma once

#include "models/server/profiles/profile.h"

namespace scoreline::inline server {

inline constexpr qsizetype maxConnectionsInAFile = 1000;

/// A connection that was read from a file, before it is saved as a profile.
struct ImportedConnection {
    Profile profile;
    Secrets secrets;
    /// Public certificates that were embedded in the file, by the path that the profile names.
    QMap<QString, QByteArray> certificates;
    /// What could not be imported or was changed, and what to do about it.
    QStringList notes;
    /// Why it is skipped.
    std::optional<QString> skipReason;
};

struct ConnectionFile {
    /// "Redis Insight"
    QString source;
    QList<ImportedConnection> candidates;
};

/// Recognises the format by the content. Every profile is read-only and has a new id. Nothing is written, and
/// no message quotes a secret.
Result<ConnectionFile> readConnectionFile(const QString& path);

/// `label` prefixes the names of unnamed connections. `folder` is the file's folder.
Result<ConnectionFile> parseConnectionFile(const QByteArray& content, const QString& label,
                                           const QString& folder = {});

} // namespace scoreline::inline server
