#pragma once

#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// An upper bound on the items that the command reads, from cheap counts. Sends nothing if the command's own
/// limit is within `harmless`. nullopt if counting is denied.
Task<std::optional<qint64>> itemsReadBy(Session& session, Command command, qint64 harmless);

} // namespace scoreline::inline keys
