#pragma once

#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// A read of more items than this needs confirmation.
inline constexpr qint64 largeRead = 10'000;

/// Who keeps a script within the scope.
enum class ScopeGuard { Client, ServerAcl };

struct Confirmation {
    QString headline;
    QString detail;
    bool isDestructive = false;
};

/// Rejects what the policy forbids, and what would break the stream of replies or change who is logged in.
Result<Done> checkForConsole(const Command& command, const Client& client);

/// The confirmation needed before the command is sent, if any. It may count a key's items through `session`.
Task<std::optional<Confirmation>> confirmationFor(Session& session, Command command, ScopeGuard guard);

/// Removes the keys outside the scope from a reply to KEYS or SCAN.
Reply withinScope(const Command& command, Reply reply, const Policy& policy);

} // namespace scoreline::inline keys
