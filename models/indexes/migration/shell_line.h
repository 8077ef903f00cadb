#pragma once

#include "models/keys/patterns/record_mapping.h"
#include "models/keys/session/session.h"

namespace scoreline::indexes {

/// Bytes as an argument that scoreline-cli reads back as the same bytes, and never as an option.
QString argumentFor(const QByteArray& bytes);

/// `--member`, `--record`, `--record-hash` and `--score-field`, as far as they are needed.
QStringList recordOptions(const RecordMapping& mapping, const std::optional<QByteArray>& scoreField);

/// Quoted for a POSIX shell.
QString shellWords(const QStringList& words);

/// A whole scoreline-cli line for the session's server, user and scope. It never holds a secret.
QString shellLine(const Session& session, const QStringList& words);

} // namespace scoreline::indexes
