#include "models/server/acl/acl_requirements.h"

#include "models/base/error.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::inline server {
QList<RuleGroup> neededRules(AccessLevel use, bool isCluster)
{
    QList<RuleGroup> groups{
        {"+scan", tr("the key list; it reveals the names of keys outside the scope")},
        {"+type +pttl +geopos +zcard +zcount +zlexcount +zmscore +zrange +zrank +zscan +zscore",
         tr("reading sorted sets")},
        {"+get +getrange +hget +hmget +hscan +hstrlen", tr("reading records, jobs and limiters")},
        {"+exists +hexists +hkeys +hlen +llen +lpos +lrange +scard +sismember +srandmember +sscan "
         "+pubsub|numsub",
         tr("reading job libraries' queues")},
        {"+xinfo|groups +xinfo|consumers +xlen +xpending +xrange +xrevrange",
         tr("reading streams and their consumer groups")},
        {"+memory|usage +object|encoding", tr("the size of a key")},
        {"+time", tr("the server's clock")},
        {"+info", tr("the server's memory, persistence and restarts")},
        {"+subscribe +psubscribe +ping", tr("expiry events")},
        {"+acl|dryrun",
         tr("checking permissions, so that a denied optional command is not sent; it can check any user's")}};
    if (use == AccessLevel::Operate) {
        groups +=
            {{"+eval +evalsha", tr("the scripts that write")},
             {"+@hash", tr("the TTLs of hash fields in an archive; before Redis 7.4, +hpttl and "
                           "+hpexpire cannot be named")},
             {"+zadd +zrem +pexpire +persist", tr("edits, repairs and rate limiters")},
             {"+hset +hdel +unlink", tr("jobs, sweeps and resets")},
             {"+set +rpush +sadd", tr("restoring records, and sweeps across slots")},
             {"+incr +zremrangebyscore +multi +exec", tr("comparing limiters")},
             {"+rename +zunionstore +zinterstore +zdiffstore", tr("migrations")},
             {"+expire +lindex +linsert +lpush +xadd",
              tr("retrying, running, adding and pausing a library's jobs")},
             {"+lpop +lrem +pexpireat +smembers +srem", tr("removing a library's jobs, and undoing that")},
             {"+xack +xclaim", tr("acknowledging and claiming a stream's entries")}};
    }
    if (isCluster) {
        groups.append({"+cluster|slots +asking", tr("finding a cluster's nodes, and keys that are moving")});
    }
    return groups;
}

QList<RuleGroup> optionalRules(AccessLevel use)
{
    QList<RuleGroup> groups{
        {"+config|get", tr("snapshot settings and event flags; it also reveals requirepass and masterauth")},
        {"+client|list", tr("the workers of Bull, BullMQ, bee-queue and Celery, and the clients' names in a "
                            "trace; it reveals every client")},
        {"+monitor", tr("recording a trace; it reveals every command on every key")},
        {"+client|no-touch", tr("sampling without resetting idle times; from Redis 7.2")},
        {"+json.get", tr("JSON records; only where the server has that type")}};
    if (use == AccessLevel::Operate) {
        groups += {{"+publish", tr("waking Bull's workers; it needs their channel too")},
                   {"+config|set", tr("switching expiry events on; it allows changing any setting")}};
    }
    return groups;
}

QByteArray ruleNameOf(const QByteArray& commandName)
{
    return commandName.toLower().replace(' ', '|');
}

} // namespace scoreline::inline server
