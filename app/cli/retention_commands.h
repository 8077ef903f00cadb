#pragma once

// What `sweep` and `restore` share.

#include "app/cli/cli_command.h"
#include "models/history/mark.h"

namespace scoreline::app {

CliCommand restoreCommand();

Parameter rateParameter();
/// 0 if no --rate is given.
Result<qint64> rateFrom(const Arguments& arguments);
ProgressControl throttled(ProgressControl control, qint64 rate);

/// Only prints a warning if the history file cannot be written.
Task<Done> markHistory(Session& session, QByteArray key, history::Mark mark);

} // namespace scoreline::app
