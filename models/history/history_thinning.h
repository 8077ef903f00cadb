#pragma once

// Keeps the history file's size bounded. The caller holds a transaction.

#include "models/base/store/database.h"
#include "models/history/round.h"

namespace scoreline::history {

/// Caps `time` at the local clock, so that a server whose clock is far ahead cannot wipe the history.
Instant clampedToNow(Instant time);

/// Thins a few of the round's keys and a few stored ones, chosen by `turn`, and enforces the size limit.
Result<Done> thinOneStep(Sql& sql, const QString& server, const Round& round, quint32 turn, qint64 maxBytes);

} // namespace scoreline::history
