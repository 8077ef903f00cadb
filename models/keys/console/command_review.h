#pragma once

#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// A read of more items than this is asked about.
inline constexpr qint64 largeRead = 10'000;

/// Who keeps a script within the scope.
enum class ScopeGuard { Client, ServerAcl };

struct Question {
    QString headline;
    QString detail;
    bool isDestructive = false;
};

/// Refuses what the policy forbids, and what would break the stream of replies or change who is logged in.
Result<Done> checkForConsole(const Command& command, const Client& client);

/// What to ask before the command is sent, if anything. It may count a key's items through `session`.
Task<std::optional<Question>> questionBefore(Session& session, Command command, ScopeGuard guard);

/// Takes the names outside the scope from a reply to KEYS or SCAN.
Reply withinScope(const Command& command, Reply reply, const Policy& policy);

} // namespace scoreline::inline keys
