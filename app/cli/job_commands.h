#pragma once

#include "app/cli/cli_command.h"
#include "models/queues/jobs/transition.h"

// The parts of the `job` commands.

namespace scoreline::app {

Parameter jobIdParameter();
Parameter leaseParameter();

/// From --in or --at. Nothing if neither is given.
Task<std::optional<queues::DueTime>> dueTimeIn(Arguments arguments);

QList<CliCommand> jobProducerCommands();
QList<CliCommand> jobClaimCommands();
QList<CliCommand> jobChangeCommands();
CliCommand jobStatusCommand();
CliCommand jobWorkCommand();

} // namespace scoreline::app
