#pragma once

#include "models/base/error.h"
#include "models/server/redis/command.h"
#include "models/server/redis/endpoint.h"

namespace scoreline::inline server {

/// Explains an error reply and suggests a remedy, whichever wording this server version uses.
/// A script reports its own errors as `SCORELINE-INPUT text` or `SCORELINE-REFUSED text`.
Error explainErrorReply(const QByteArray& text, const Command& command, const Endpoint& endpoint);

/// Whether the error says that the server, or a proxy or service in front of it, does not have the command.
bool isUnknownCommand(const QByteArray& text);

/// `rule` is the command as an ACL rule names it: `memory|usage`.
Error commandDenied(const QByteArray& rule, const QString& user);

} // namespace scoreline::inline server
