#pragma once

#include "models/server/connection_import/connection_file.h"

namespace scoreline::inline server {

/// A connection for each variable with a Redis URL, and for each REDIS_HOST or the like without one.
/// Variables with the same prefix fill in what is missing. A connection is skipped if an unsupported variable
/// could affect its security. Relative paths start at `folder`.
ConnectionFile readEnvFile(const QString& text, const QString& label, const QString& folder);

} // namespace scoreline::inline server
