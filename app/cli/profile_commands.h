#pragma once

#include "app/cli/cli_command.h"

namespace scoreline::app {

/// None of these commands connects to a server.
QList<CliCommand> profileCommands();

} // namespace scoreline::app
