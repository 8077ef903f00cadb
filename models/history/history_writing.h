#pragma once

// Writes to the history file. The caller holds a transaction.

#include "models/base/store/database.h"
#include "models/history/mark.h"
#include "models/history/round.h"

namespace scoreline::history {

Result<Done> writeRound(Sql& sql, const QString& server, const Round& round);
/// `series` is the server and the key.
Result<Done> writeMark(Sql& sql, const QVariantList& series, const Mark& mark);

} // namespace scoreline::history
