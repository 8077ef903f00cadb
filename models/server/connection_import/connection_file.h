#pragma once

#include "models/server/profiles/profile.h"

namespace scoreline::inline server {

inline constexpr qsizetype mostConnectionsInAFile = 1000;

/// A connection out of a file, on its way to becoming a profile.
struct Newcomer {
    Profile profile;
    Secrets secrets;
    /// Public certificates that stood in the file itself, by the path that the profile names.
    QMap<QString, QByteArray> certificates;
    /// What could not be carried over or was changed, and what to do about it.
    QStringList notes;
    /// Why it is left out.
    std::optional<QString> obstacle;
};

struct ConnectionFile {
    /// "Redis Insight"
    QString source;
    QList<Newcomer> newcomers;
};

/// Recognises the format by the content. Every profile is read-only and has a new id. Nothing is written, and
/// no message quotes a secret.
Result<ConnectionFile> readConnectionFile(const QString& path);

/// `label` starts the names of connections that have none of their own. `folder` is the file's.
Result<ConnectionFile> parseConnectionFile(const QByteArray& content, const QString& label,
                                           const QString& folder = {});

} // namespace scoreline::inline server
