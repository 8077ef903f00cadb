#pragma once

// What `sweep` and `restore` share.

#include "app/cli/cli_command.h"
#include "models/history/mark.h"

namespace scoreline::app {

CliCommand restoreCommand();

Parameter rateParameter();
/// 0 if no --rate is given.
Result<qint64> rateIn(const Arguments& arguments);
Steering throttled(Steering steering, qint64 rate);

/// A history file that cannot be written costs only a warning.
Task<Done> markHistory(Session& session, QByteArray key, history::Mark mark);

} // namespace scoreline::app
