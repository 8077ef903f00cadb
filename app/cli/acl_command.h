#pragma once

#include "app/cli/cli_command.h"

namespace scoreline::app {

QList<CliCommand> aclCommands();

} // namespace scoreline::app
