#pragma once

#include "models/server/connection_import/connection_file.h"

namespace scoreline::inline server {

/// A connection for each variable with a Redis URL, and for each REDIS_HOST or the like without one. The
/// variables that share its prefix fill in what it lacks. One that could mean more security, and cannot be
/// followed, is an obstacle. Relative paths start at `folder`.
ConnectionFile readEnvFile(const QString& text, const QString& label, const QString& folder);

} // namespace scoreline::inline server
