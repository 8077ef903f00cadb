#pragma once

#include "models/keys/patterns/record_mapping.h"
#include "models/keys/session/session.h"

namespace scoreline::indexes {

/// Bytes as an argument that scoreline-cli reads back as the same bytes, and never as an option.
QString argumentFor(const QByteArray& bytes);

/// `--member`, `--record`, `--record-hash` and `--score-field`, where needed.
QStringList recordOptions(const RecordMapping& mapping, const std::optional<QByteArray>& scoreField);

/// Quoted for a POSIX shell.
QString shellJoin(const QStringList& words);

/// A full scoreline-cli command for the session's server, user and scope. It never contains a secret.
QString shellLine(const Session& session, const QStringList& words);

} // namespace scoreline::indexes
