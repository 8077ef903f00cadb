#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

#include <QString>

namespace scoreline::inline keys {

inline constexpr qsizetype mostReplyLines = 1000;
inline constexpr qsizetype mostReplyCharacters = 64'000;
inline constexpr qsizetype mostBytesOfOneString = 8192;

/// The reply as redis-cli prints it in a terminal, without the last line break. It holds no other control
/// code. Past the limits above it is cut, and says so.
QString replyText(const Reply& reply);

/// The same, except that a report such as INFO's keeps its own lines, as in redis-cli.
QString replyText(const Command& command, const Reply& reply);

} // namespace scoreline::inline keys
