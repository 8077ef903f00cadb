#pragma once

#include "app/cli/cli_command.h"
#include "models/queues/jobs/transition.h"

// Shared by the `job` commands.

namespace scoreline::app {

Parameter jobIdParameter();
Parameter leaseParameter();

/// From --in or --at. nullopt if neither is given.
Task<std::optional<queues::DueTime>> dueTimeFrom(Arguments arguments);

QList<CliCommand> jobProducerCommands();
QList<CliCommand> jobClaimCommands();
QList<CliCommand> jobChangeCommands();
CliCommand jobStatusCommand();
CliCommand jobWorkCommand();

} // namespace scoreline::app
