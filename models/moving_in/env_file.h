#pragma once

#include "models/moving_in/connection_file.h"

namespace scoreline {

/// REDIS_URL, and every other variable that holds a Redis URL. `${NAME}` is looked up in the lines above it,
/// never in this program's environment.
ConnectionFile readEnvFile(const QString& text, const QString& label);

} // namespace scoreline
