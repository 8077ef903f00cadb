#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline server {

/// Replaces a password.
inline constexpr const char* redactedText = "(redacted)";

/// The indexes of the arguments that hold a password, in AUTH, HELLO, ACL SETUSER, CONFIG SET and MIGRATE.
QList<qsizetype> secretIndexes(const Command& command);

Command withoutSecrets(const Command& command);

/// The reply with passwords redacted, from a setting that holds one or an error that echoes the command's.
/// nullopt if it can be shown as it is.
std::optional<Reply> redactedReply(const Command& command, const Reply& reply);

} // namespace scoreline::inline server
