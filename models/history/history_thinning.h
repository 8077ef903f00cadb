#pragma once

// What keeps the history file bounded. The caller holds a transaction.

#include "models/base/store/database.h"
#include "models/history/round.h"

namespace scoreline::history {

/// By this machine's clock at the latest, so that a server whose clock is far ahead cannot wipe the history.
Instant presentAt(Instant time);

/// Thins a few of the round's keys and a few of all, chosen by `turn`, and keeps the file within its size.
Result<Done> thinOneStep(Sql& sql, const QString& server, const Round& round, quint32 turn, qint64 mostBytes);

} // namespace scoreline::history
