#pragma once

// MONITOR ignores a user's key patterns, but a recording must not hold what that user may not read.

#include "models/keys/session/session.h"

#include <QIODevice>
#include <QSet>

namespace scoreline::traces {

/// Those of the keys that the ACL denies. It sends one command if the user may read every key.
Task<QSet<QByteArray>> findDeniedKeys(Session& session, QList<QByteArray> keys);

/// Copies a recording without the events that name one of these keys. Blocking.
Result<Done> copyWithoutKeys(QIODevice& from, QIODevice& to, const QSet<QByteArray>& keys);

} // namespace scoreline::traces
