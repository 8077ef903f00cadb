#include "models/keys/session/acl_actions.h"

#include "models/keys/patterns/queue_layout.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::inline keys {

namespace {

/// Each action runs as a script, so it also needs EVALSHA and EVAL.
const QList<std::pair<AclAction, QByteArray>>& commandsByAclAction()
{
    static const QList<std::pair<AclAction, QByteArray>> table{
        {AclAction::AddMembers, "zadd zscore"},
        {AclAction::RemoveMembers, "zrem zscore"},
        {AclAction::SetTtl, "pexpire pttl"},
        {AclAction::SendRequests, "zadd zrem pexpire zcount zrange zscore"},
        {AclAction::CompareLimiters, "zadd pexpire unlink"},
        {AclAction::ResetLimiter, "unlink type pttl"},
        {AclAction::ChangeJobs, "zadd zrem hset hdel hget zrange"},
        {AclAction::ChangeLibraryJobs, "type"},
        {AclAction::RemoveFromIndex, "zrem zscore"},
        {AclAction::DeleteKeys, "zrem zscore unlink type"},
        {AclAction::DeleteFields, "zrem zscore hdel hget"},
        {AclAction::Restore, "zadd zscore"},
        {AclAction::Combine, "zcard"},
        {AclAction::Swap, "rename hset hget pttl type zcard"}};
    return table;
}

AclRequirements aclRequirementsOf(AclAction aclAction, const QByteArray& key)
{
    AclRequirements needs{.commands = {"evalsha", "eval"}, .keys = {key}};
    for (const auto& [listed, commands] : commandsByAclAction()) {
        if (listed == aclAction) {
            needs.commands += commands.split(' ');
        }
    }
    if (aclAction == AclAction::ChangeJobs) {
        needs.keys = QueueKeys(key).all();
    } else if (aclAction == AclAction::CompareLimiters) {
        // This name represents the scratch keys, whose names are random.
        needs.keys = {companionKey(key, "scratch")};
    } else if (aclAction == AclAction::Combine) {
        // It writes to another key, which is not known yet.
        needs.keys = {};
    }
    return needs;
}

AclRequirements aclRequirementsOfAll(const QByteArray& key)
{
    AclRequirements all{.keys = {key}};
    const auto merge = [](QList<QByteArray>& into, const QList<QByteArray>& more) {
        for (const QByteArray& name : more) {
            if (!into.contains(name)) {
                into.append(name);
            }
        }
    };
    for (const auto& [aclAction, commands] : commandsByAclAction()) {
        const AclRequirements needs = aclRequirementsOf(aclAction, key);
        merge(all.commands, needs.commands);
        merge(all.keys, needs.keys);
    }
    // Only a denial shows that EVAL is missing: a server that already has the scripts does not need it.
    all.commands.removeAll("eval");
    all.commands.removeAll("evalsha");
    return all;
}

} // namespace

Result<Done> checkActions(const Permissions& permissions, const QList<AclAction>& aclActions,
                          const QByteArray& key)
{
    const QList<AclRequirements> needs =
        mapped(aclActions, [&](AclAction aclAction) { return aclRequirementsOf(aclAction, key); });
    return permissions.check(needs, key);
}

Task<Done> askAboutActions(Permissions& permissions, const QByteArray& key)
{
    return permissions.ask(key, aclRequirementsOfAll(key));
}

} // namespace scoreline::inline keys
