#include "models/keys/session/acl_actions.h"

#include "models/base/error.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::inline keys {

namespace {

/// Each is a script's work, so each also needs EVALSHA and EVAL.
const QList<std::pair<Deed, QByteArray>>& commandsByDeed()
{
    static const QList<std::pair<Deed, QByteArray>> table{
        {Deed::AddMembers, "zadd zscore"},
        {Deed::RemoveMembers, "zrem zscore"},
        {Deed::SetTtl, "pexpire pttl"},
        {Deed::SendRequests, "zadd zrem pexpire zcount zrange zscore"},
        {Deed::CompareLimiters, "zadd pexpire unlink"},
        {Deed::ChangeJobs, "zadd zrem hset hdel hget zrange"},
        {Deed::RunLibraryJob, "zrem zscore type"},
        {Deed::Unlist, "zrem zscore"},
        {Deed::DeleteKeys, "zrem zscore unlink type"},
        {Deed::DeleteFields, "zrem zscore hdel hget"},
        {Deed::Restore, "zadd zscore"},
        {Deed::Combine, "zcard"},
        {Deed::Swap, "rename hset hget pttl type zcard"}};
    return table;
}

Needs needsOf(Deed deed, const QByteArray& key)
{
    Needs needs{.commands = {"evalsha", "eval"}, .keys = {key}};
    for (const auto& [listed, commands] : commandsByDeed()) {
        if (listed == deed) {
            needs.commands += commands.split(' ');
        }
    }
    if (deed == Deed::ChangeJobs) {
        needs.keys = QueueKeys(key).all();
    } else if (deed == Deed::CompareLimiters) {
        // It stands for the scratch keys, whose names are random.
        needs.keys = {companionKey(key, "scratch")};
    } else if (deed == Deed::Combine) {
        // It writes to another key, which is not known yet.
        needs.keys = {};
    }
    return needs;
}

Needs needsOfAll(const QByteArray& key)
{
    Needs all{.keys = {key}};
    const auto merge = [](QList<QByteArray>& into, const QList<QByteArray>& more) {
        for (const QByteArray& name : more) {
            if (!into.contains(name)) {
                into.append(name);
            }
        }
    };
    for (const auto& [deed, commands] : commandsByDeed()) {
        const Needs needs = needsOf(deed, key);
        merge(all.commands, needs.commands);
        merge(all.keys, needs.keys);
    }
    // Only a refusal shows that EVAL is missing: a server that already has the scripts does without it.
    all.commands.removeAll("eval");
    all.commands.removeAll("evalsha");
    return all;
}

} // namespace

Result<Done> checkActions(const Permissions& permissions, const QList<Deed>& deeds, const QByteArray& key)
{
    QList<Needs> needs;
    for (const Deed deed : deeds) {
        needs.append(needsOf(deed, key));
    }
    return permissions.check(needs, key);
}

Task<Done> askAboutActions(Permissions& permissions, const QByteArray& key)
{
    return permissions.ask(key, needsOfAll(key));
}

} // namespace scoreline::inline keys
