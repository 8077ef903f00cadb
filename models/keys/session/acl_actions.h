#pragma once

#include "models/server/acl/permissions.h"

namespace scoreline::inline keys {

/// An action that writes.
enum class AclAction {
    AddMembers,
    RemoveMembers,
    SetTtl,
    SendRequests,
    CompareLimiters,
    ResetLimiter,
    ChangeJobs,
    ChangeLibraryJobs,
    RemoveFromIndex,
    DeleteKeys,
    DeleteFields,
    Restore,
    Combine,
    Swap,
};

/// Fails if one of these actions is known to be denied on this key, and names the missing rules.
Result<Done> checkActions(const Permissions& permissions, const QList<AclAction>& aclActions,
                          const QByteArray& key);
/// Asks the server about every action on this key.
Task<Done> askAboutActions(Permissions& permissions, const QByteArray& key);

} // namespace scoreline::inline keys
