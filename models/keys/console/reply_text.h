#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

inline constexpr qsizetype maxReplyLines = 1000;
inline constexpr qsizetype maxReplyCharacters = 64'000;
inline constexpr qsizetype maxBytesOfOneString = 8192;

/// The reply as redis-cli prints it in a terminal, without the last line break or any other control code.
/// Beyond the limits above it is truncated, and says so.
QString replyText(const Reply& reply);

/// The same, except that a report such as INFO's keeps its own lines, as in redis-cli.
QString replyText(const Command& command, const Reply& reply);

} // namespace scoreline::inline keys
