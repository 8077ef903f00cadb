#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline server {

/// Stands where a password was.
inline constexpr const char* redactedWord = "(redacted)";

/// The places among the arguments that hold a password: of AUTH, HELLO, ACL SETUSER, CONFIG SET and MIGRATE.
QList<qsizetype> secretPlaces(const Command& command);

Command withoutSecrets(const Command& command);

/// The reply with what would give a password away replaced: a setting that holds one, or an error that echoes
/// the command's. Nothing if it can be shown as it is.
std::optional<Reply> redactedReply(const Command& command, const Reply& reply);

} // namespace scoreline::inline server
