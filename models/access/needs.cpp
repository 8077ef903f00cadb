#include "models/access/needs.h"

#include "models/core/error.h"
#include "models/jobs/queue_layout.h"
#include "models/redis/key_slots.h"

namespace scoreline {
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

} // namespace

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

QList<Deed> allDeeds()
{
    QList<Deed> deeds;
    for (const auto& entry : commandsByDeed()) {
        deeds.append(entry.first);
    }
    return deeds;
}

QList<RuleGroup> neededRules(Use use, bool isCluster)
{
    QList<RuleGroup> groups{
        {"+scan", tr("the key list; it reveals the names of keys outside the scope")},
        {"+type +pttl +zcard +zcount +zlexcount +zrange +zrank +zscan +zscore", tr("reading sorted sets")},
        {"+get +getrange +hget +hmget +hscan +hstrlen", tr("reading records and jobs")},
        {"+exists +hexists +hkeys +hlen +llen +lpos +lrange +scard +sismember +sscan +xrevrange "
         "+pubsub|numsub",
         tr("reading the queues of libraries")},
        {"+memory|usage +object|encoding", tr("the size of a key")},
        {"+time", tr("the server's clock")},
        {"+info", tr("the server's memory, persistence and restarts")},
        {"+subscribe +psubscribe +ping", tr("expiry events")},
        {"+acl|dryrun", tr("asking what a user may do, so that an optional command is not tried; it tells "
                           "that of any user")}};
    if (use == Use::Operate) {
        groups += {{"+eval +evalsha", tr("the scripts that write")},
                   {"+@hash", tr("the TTLs of hash fields in an archive; before Redis 7.4, +hpttl and "
                                 "+hpexpire cannot be named")},
                   {"+zadd +zrem +pexpire +persist", tr("edits, repairs and rate windows")},
                   {"+hset +hdel +unlink", tr("jobs and sweeps")},
                   {"+set +rpush +sadd", tr("restoring records, and sweeps across slots")},
                   {"+incr +zremrangebyscore +multi +exec", tr("comparing limiters")},
                   {"+rename +zunionstore +zinterstore +zdiffstore", tr("migrations")},
                   {"+expire +lindex +linsert +lpush +xadd", tr("running a library's job now")}};
    }
    if (isCluster) {
        groups.append({"+cluster|slots +asking", tr("finding a cluster's nodes, and keys that are moving")});
    }
    return groups;
}

QList<RuleGroup> optionalRules(Use use)
{
    QList<RuleGroup> groups{
        {"+config|get", tr("snapshot settings and event flags; it also reveals requirepass and masterauth")},
        {"+client|list", tr("the workers of Bull and BullMQ; it reveals every client")},
        {"+client|no-touch", tr("sampling that leaves idle times alone; from Redis 7.2")},
        {"+json.get", tr("JSON records; only where the server has that type")}};
    if (use == Use::Operate) {
        groups += {{"+publish", tr("waking Bull's workers; it needs their channel too")},
                   {"+config|set", tr("switching expiry events on; it allows changing any setting")}};
    }
    return groups;
}

QByteArray ruleNameOf(const QByteArray& commandName)
{
    return commandName.toLower().replace(' ', '|');
}

} // namespace scoreline
