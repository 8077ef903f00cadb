#pragma once

#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// At most how many items of a collection the command reads, by cheap counts. It asks nothing if the command
/// itself stays within `harmless`. Nothing if the user may not count.
Task<std::optional<qint64>> itemsReadBy(Session& session, Command command, qint64 harmless);

} // namespace scoreline::inline keys
