#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

/// Explains a terse error, or an empty range. Empty if no usual mistake fits.
QString usualMistakeIn(const Command& command, const Reply& reply);

} // namespace scoreline::inline keys
