#include "models/server/redis/command_table.h"

#include <QList>

namespace scoreline::inline server {
namespace {

class TableBuilder {
public:
    /// `names` are separated by spaces. With a family, they are its subcommands.
    void add(Effect effect, KeyPosition keys, const QByteArray& names, const QByteArray& family = {})
    {
        for (const QByteArray& name : names.split(' ')) {
            m_table.insert(family.isEmpty() ? name : family + ' ' + name, {effect, keys});
        }
    }

    /// Subcommands without keys: those that read, those that change the server, and those whose change can
    /// lose or expose any key.
    void addFamily(const QByteArray& family, const QByteArray& reads, const QByteArray& writes = {},
                   const QByteArray& globalWrites = {})
    {
        add(Effect::Read, KeyPosition::Family, family);
        add(Effect::Read, KeyPosition::None, reads, family);
        if (!writes.isEmpty()) {
            add(Effect::Write, KeyPosition::None, writes, family);
        }
        if (!globalWrites.isEmpty()) {
            add(Effect::Write, KeyPosition::Anywhere, globalWrites, family);
        }
    }

    [[nodiscard]] const QHash<QByteArray, CommandTraits>& table() const { return m_table; }

private:
    QHash<QByteArray, CommandTraits> m_table;
};

void addReads(TableBuilder& table)
{
    const auto add = [&](KeyPosition keys, const char* names) { table.add(Effect::Read, keys, names); };
    // Whoever shows the reply of KEYS or SCAN filters it by the scope.
    add(KeyPosition::None, "ASKING AUTH DBSIZE ECHO HELLO INFO KEYS LASTSAVE LOLWUT PING PSUBSCRIBE "
                           "PUNSUBSCRIBE QUIT READONLY READWRITE RESET ROLE SCAN SELECT SSUBSCRIBE SUBSCRIBE "
                           "SUNSUBSCRIBE TIME UNSUBSCRIBE UNWATCH WAIT WAITAOF");
    add(KeyPosition::Anywhere, "CLUSTERSCAN MONITOR RANDOMKEY");
    add(KeyPosition::First, "DUMP EXPIRETIME PEXPIRETIME PTTL TTL TYPE");
    add(KeyPosition::First, "BITCOUNT BITFIELD_RO BITPOS DIGEST GET GETBIT GETRANGE STRLEN SUBSTR");
    add(KeyPosition::First, "HEXISTS HEXPIRETIME HGET HGETALL HKEYS HLEN HMGET HPEXPIRETIME HPTTL HRANDFIELD "
                            "HSCAN HSTRLEN HTTL HVALS");
    add(KeyPosition::First, "LINDEX LLEN LPOS LRANGE SCARD SISMEMBER SMEMBERS SMISMEMBER SRANDMEMBER SSCAN");
    add(KeyPosition::First,
        "ZCARD ZCOUNT ZLEXCOUNT ZMSCORE ZRANDMEMBER ZRANGE ZRANGEBYLEX ZRANGEBYSCORE ZRANK "
        "ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE ZREVRANK ZSCAN ZSCORE");
    add(KeyPosition::First, "GEODIST GEOHASH GEOPOS GEORADIUSBYMEMBER_RO GEORADIUS_RO GEOSEARCH");
    add(KeyPosition::First, "XLEN XPENDING XRANGE XREVRANGE");
    add(KeyPosition::First,
        "ARCOUNT ARGET ARGETRANGE ARGREP ARINFO ARLASTITEMS ARLEN ARMGET ARNEXT AROP ARSCAN");
    add(KeyPosition::First, "VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER VRANGE VSIM");
    add(KeyPosition::FirstTwo, "LCS");
    add(KeyPosition::All, "EXISTS MGET PFCOUNT SDIFF SINTER SUNION TOUCH WATCH");
    add(KeyPosition::Counted, "EVALSHA_RO EVAL_RO FCALL_RO");
    add(KeyPosition::CountFirst, "SINTERCARD ZDIFF ZINTER ZINTERCARD ZUNION");
    add(KeyPosition::Streams, "XREAD");
    add(KeyPosition::FirstUnlessIndirect, "SORT_RO");
    add(KeyPosition::Anywhere, "STRALGO");
}

void addWrites(TableBuilder& table)
{
    const auto add = [&](KeyPosition keys, const char* names) { table.add(Effect::Write, keys, names); };
    add(KeyPosition::None, "BGREWRITEAOF BGSAVE DISCARD EXEC MULTI PUBLISH SAVE SPUBLISH");
    add(KeyPosition::Anywhere,
        "DEBUG FAILOVER FLUSHALL FLUSHDB MIGRATE MOVE PFDEBUG PFSELFTEST PSYNC REPLCONF "
        "REPLICAOF SHUTDOWN SLAVEOF SWAPDB SYNC TRIMSLOTS");
    add(KeyPosition::First, "DELEX DELIFEQ EXPIRE EXPIREAT PERSIST PEXPIRE PEXPIREAT RESTORE RESTORE-ASKING");
    add(KeyPosition::First, "APPEND BITFIELD DECR DECRBY GETDEL GETEX GETSET INCR INCRBY INCRBYFLOAT INCREX "
                            "PFADD PSETEX SET SETBIT SETEX SETNX SETRANGE");
    add(KeyPosition::First,
        "HDEL HEXPIRE HEXPIREAT HGETDEL HGETEX HINCRBY HINCRBYFLOAT HMSET HPERSIST HPEXPIRE "
        "HPEXPIREAT HSET HSETEX HSETNX");
    add(KeyPosition::First, "LINSERT LPOP LPUSH LPUSHX LREM LSET LTRIM RPOP RPUSH RPUSHX SADD SPOP SREM");
    add(KeyPosition::First,
        "GEOADD ZADD ZINCRBY ZPOPMAX ZPOPMIN ZREM ZREMRANGEBYLEX ZREMRANGEBYRANK ZREMRANGEBYSCORE");
    add(KeyPosition::First,
        "XACK XACKDEL XADD XAUTOCLAIM XCFGSET XCLAIM XDEL XDELEX XIDMPRECORD XNACK XSETID XTRIM");
    add(KeyPosition::First, "ARDEL ARDELRANGE ARINSERT ARMSET ARRING ARSEEK ARSET VADD VREM VSETATTR");
    add(KeyPosition::FirstTwo,
        "BLMOVE BRPOPLPUSH GEOSEARCHSTORE LMOVE RENAME RENAMENX RPOPLPUSH SMOVE ZRANGESTORE");
    add(KeyPosition::All, "DEL PFMERGE SDIFFSTORE SINTERSTORE SUNIONSTORE UNLINK");
    add(KeyPosition::AllButFirst, "BITOP");
    add(KeyPosition::AllButLast, "BLPOP BRPOP BZPOPMAX BZPOPMIN");
    add(KeyPosition::Pairs, "MSET MSETNX");
    add(KeyPosition::Counted, "BLMPOP BZMPOP EVAL EVALSHA FCALL");
    add(KeyPosition::CountFirst, "LMPOP ZMPOP");
    add(KeyPosition::CountedPairs, "MSETEX");
    add(KeyPosition::FirstAndCounted, "ZDIFFSTORE ZINTERSTORE ZUNIONSTORE");
    add(KeyPosition::Streams, "XREADGROUP");
    add(KeyPosition::FirstUnlessIndirect, "GEORADIUS GEORADIUSBYMEMBER SORT");
    add(KeyPosition::FirstTwoUnlessDb, "COPY");
}

void addFamilies(TableBuilder& table)
{
    table.addFamily("ACL", "CAT DRYRUN GENPASS GETUSER HELP LIST USERS WHOAMI", "SAVE",
                    "DELUSER LOAD SETUSER");
    table.addFamily("CLIENT",
                    "CACHING CAPA GETNAME GETREDIR HELP ID INFO LIST NO-TOUCH REPLY SETINFO SETNAME "
                    "TRACKINGINFO",
                    "KILL NO-EVICT PAUSE UNBLOCK UNPAUSE", "IMPORT-SOURCE");
    table.addFamily("CLUSTER",
                    "COUNT-FAILURE-REPORTS COUNTKEYSINSLOT GETSLOTMIGRATIONS HELP INFO KEYSLOT LINKS MYID "
                    "MYSHARDID NODES REPLICAS SHARDS SLAVES SLOT-STATS SLOTS",
                    "SAVECONFIG",
                    "ADDSLOTS ADDSLOTSRANGE BUMPEPOCH CANCELSLOTMIGRATIONS DELSLOTS DELSLOTSRANGE FAILOVER "
                    "FLUSHSLOT FLUSHSLOTS FORGET MEET MIGRATESLOTS MIGRATION REPLICATE RESET "
                    "SET-CONFIG-EPOCH SETSLOT SYNCSLOTS");
    table.addFamily("COMMAND", "COUNT DOCS GETKEYS GETKEYSANDFLAGS HELP INFO LIST");
    table.addFamily("COMMANDLOG", "HELP LEN", "RESET");
    table.addFamily("CONFIG", "GET HELP", "RESETSTAT REWRITE SET");
    table.addFamily("FUNCTION", "DUMP HELP LIST STATS", "KILL", "DELETE FLUSH LOAD RESTORE");
    table.addFamily("HOTKEYS", "HELP", "RESET START STOP");
    table.addFamily("LATENCY", "DOCTOR GRAPH HELP HISTOGRAM HISTORY LATEST", "RESET");
    table.addFamily("MEMORY", "DOCTOR HELP MALLOC-STATS STATS", "PURGE");
    table.addFamily("MODULE", "HELP LIST", {}, "LOAD LOADEX UNLOAD");
    table.addFamily("OBJECT", "HELP");
    table.addFamily("PUBSUB", "CHANNELS HELP NUMPAT NUMSUB SHARDCHANNELS SHARDNUMSUB");
    table.addFamily("SCRIPT", "EXISTS HELP SHOW", "DEBUG FLUSH KILL LOAD");
    table.addFamily("SENTINEL", "GET-MASTER-ADDR-BY-NAME SENTINELS");
    table.addFamily("SLOWLOG", "HELP LEN", "RESET");
    table.addFamily("XGROUP", "HELP");
    table.addFamily("XINFO", "HELP");

    table.add(Effect::Read, KeyPosition::Second, "USAGE", "MEMORY");
    table.add(Effect::Read, KeyPosition::Second, "ENCODING FREQ IDLETIME REFCOUNT", "OBJECT");
    table.add(Effect::Read, KeyPosition::Second, "CONSUMERS GROUPS STREAM", "XINFO");
    table.add(Effect::Write, KeyPosition::Second, "CREATE CREATECONSUMER DELCONSUMER DESTROY SETID",
              "XGROUP");
    // These reveal keys that they do not name. ACL LOG also takes RESET.
    table.add(Effect::Read, KeyPosition::Anywhere, "TRACKING", "CLIENT");
    table.add(Effect::Read, KeyPosition::Anywhere, "GETKEYSINSLOT", "CLUSTER");
    table.add(Effect::Write, KeyPosition::Anywhere, "LOG", "ACL");
    for (const char* family : {"COMMANDLOG", "HOTKEYS", "SLOWLOG"}) {
        table.add(Effect::Read, KeyPosition::Anywhere, "GET", family);
    }
}

/// The modules that come with Redis 8. Their other commands stay unknown.
void addModules(TableBuilder& table)
{
    table.add(Effect::Read, KeyPosition::First,
              "JSON.ARRINDEX JSON.ARRLEN JSON.GET JSON.OBJKEYS JSON.OBJLEN JSON.RESP JSON.STRLEN JSON.TYPE "
              "TS.GET TS.INFO TS.RANGE TS.REVRANGE BF.CARD BF.EXISTS BF.INFO BF.MEXISTS CF.COUNT CF.EXISTS "
              "CF.INFO CF.MEXISTS CMS.INFO CMS.QUERY TOPK.INFO TOPK.LIST TOPK.QUERY");
    table.add(Effect::Read, KeyPosition::AllButLast, "JSON.MGET");
    table.add(Effect::Read, KeyPosition::Anywhere,
              "FT.AGGREGATE FT.EXPLAIN FT.INFO FT.SEARCH FT._LIST TS.MGET TS.MRANGE TS.MREVRANGE "
              "TS.QUERYINDEX");
    table.add(Effect::Write, KeyPosition::First,
              "JSON.ARRAPPEND JSON.ARRINSERT JSON.ARRPOP JSON.ARRTRIM JSON.CLEAR JSON.DEL JSON.FORGET "
              "JSON.MERGE JSON.NUMINCRBY JSON.SET JSON.STRAPPEND JSON.TOGGLE TS.ADD TS.CREATE TS.DEL BF.ADD "
              "BF.MADD BF.RESERVE CF.ADD CF.ADDNX CF.DEL CF.RESERVE CMS.INCRBY TOPK.ADD TOPK.RESERVE");
}

} // namespace

const QHash<QByteArray, CommandTraits>& commandTable()
{
    static const QHash<QByteArray, CommandTraits> table = [] {
        TableBuilder builder;
        addReads(builder);
        addWrites(builder);
        addFamilies(builder);
        addModules(builder);
        return builder.table();
    }();
    return table;
}

} // namespace scoreline::inline server
