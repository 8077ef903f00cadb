#pragma once

#include "app/cli/cli_command.h"

namespace scoreline::app {

/// None of them connects.
QList<CliCommand> profileCommands();

} // namespace scoreline::app
