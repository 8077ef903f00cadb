#include "models/redis/command.h"

#include <QHash>

namespace scoreline {
namespace {

enum class Effect { Read, Write };
enum class KeyPlace { None, First, FirstTwo, AfterSubcommand, All, Counted, CountedAtOnce, FirstAndCounted };

struct Traits {
    Effect effect;
    KeyPlace keys;
};

std::optional<Traits> traitsOf(const QByteArray& name)
{
    static const QHash<QByteArray, Traits> table = [] {
        QHash<QByteArray, Traits> traits;
        const auto add = [&](Effect effect, KeyPlace keys, const QList<QByteArray>& names) {
            for (const QByteArray& known : names) {
                traits.insert(known, {effect, keys});
            }
        };
        add(Effect::Read, KeyPlace::None,
            {"CLIENT LIST", "CONFIG GET", "HELLO", "INFO", "PING", "PSUBSCRIBE", "PUBSUB NUMSUB", "SCAN",
             "SELECT", "SUBSCRIBE", "TIME"});
        add(Effect::Read, KeyPlace::First, {"GET", "GETRANGE", "JSON.GET", "PTTL", "STRLEN", "TYPE"});
        add(Effect::Read, KeyPlace::First, {"HEXISTS", "HGET", "HLEN", "HMGET", "HSCAN", "HSTRLEN"});
        add(Effect::Read, KeyPlace::First, {"HKEYS", "XREVRANGE"});
        add(Effect::Read, KeyPlace::First,
            {"LINDEX", "LLEN", "LPOS", "LRANGE", "SCARD", "SISMEMBER", "SSCAN"});
        add(Effect::Read, KeyPlace::First,
            {"ZCARD", "ZCOUNT", "ZLEXCOUNT", "ZMSCORE", "ZRANGE", "ZRANK", "ZSCAN", "ZSCORE"});
        add(Effect::Read, KeyPlace::CountedAtOnce, {"ZDIFF", "ZINTER", "ZUNION"});
        add(Effect::Read, KeyPlace::AfterSubcommand, {"MEMORY USAGE", "OBJECT ENCODING"});
        add(Effect::Read, KeyPlace::All, {"EXISTS"});
        add(Effect::Write, KeyPlace::None, {"CONFIG SET", "DISCARD", "EXEC", "MULTI"});
        add(Effect::Write, KeyPlace::First,
            {"HDEL", "HINCRBY", "HSET", "INCR", "PEXPIRE", "SET", "ZADD", "ZREM", "ZREMRANGEBYSCORE"});
        add(Effect::Write, KeyPlace::FirstTwo, {"RENAME"});
        add(Effect::Write, KeyPlace::FirstAndCounted, {"ZDIFFSTORE", "ZINTERSTORE", "ZUNIONSTORE"});
        add(Effect::Write, KeyPlace::All, {"UNLINK"});
        add(Effect::Write, KeyPlace::Counted, {"EVAL", "EVALSHA"});
        return traits;
    }();
    const auto found = table.constFind(name);
    return found == table.constEnd() ? std::nullopt : std::optional(*found);
}

} // namespace

Command::Command(const Script& script, const QList<QByteArray>& keys, const QList<QByteArray>& arguments)
    : Command("EVALSHA", script.sha1(), keys.size())
{
    m_arguments += keys + arguments;
    m_script = &script;
}

Command Command::withScriptSource() const
{
    Command command = *this;
    command.m_arguments[0] = "EVAL";
    command.m_arguments[1] = m_script->source();
    return command;
}

QByteArray Command::name() const
{
    const QByteArray first = m_arguments.first().toUpper();
    static const QList<QByteArray> families{"CLIENT", "CONFIG", "MEMORY", "OBJECT", "PUBSUB"};
    return families.contains(first) ? first + ' ' + m_arguments.value(1).toUpper() : first;
}

bool Command::isWrite() const
{
    const std::optional<Traits> traits = traitsOf(name());
    return !traits || traits->effect == Effect::Write;
}

std::optional<QList<QByteArray>> Command::keys() const
{
    const std::optional<Traits> traits = traitsOf(name());
    if (!traits) {
        return std::nullopt;
    }
    switch (traits->keys) {
    case KeyPlace::First:
        return m_arguments.mid(1, 1);
    case KeyPlace::FirstTwo:
        return m_arguments.mid(1, 2);
    case KeyPlace::CountedAtOnce:
        return m_arguments.mid(2, m_arguments.value(1).toLongLong());
    case KeyPlace::FirstAndCounted:
        return m_arguments.mid(1, 1) + m_arguments.mid(3, m_arguments.value(2).toLongLong());
    case KeyPlace::AfterSubcommand:
        return m_arguments.mid(2, 1);
    case KeyPlace::All:
        return m_arguments.mid(1);
    case KeyPlace::Counted:
        return m_arguments.mid(3, m_arguments.value(2).toLongLong());
    case KeyPlace::None:
        break;
    }
    return QList<QByteArray>();
}

} // namespace scoreline
