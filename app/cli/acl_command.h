#pragma once

#include "app/cli/cli_command.h"

namespace scoreline {

QList<CliCommand> aclCommands();

} // namespace scoreline
