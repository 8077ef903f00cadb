#include "models/keys/console/command_help.h"

#include "models/base/values/bytes.h"

#include <QHash>
#include <QRegularExpression>

#include <algorithm>

namespace scoreline::inline keys {
namespace {

constexpr qsizetype maxSyntaxLength = 1000;

bool hasFlag(const Reply& argument, const char* flag)
{
    const std::vector<Reply>& flags = argument.field("flags").items;
    return std::ranges::any_of(flags, [&](const Reply& item) { return item.bytes == flag; });
}

QString syntaxOf(const Reply& arguments, QChar separator)
{
    QStringList parts;
    for (const Reply& argument : arguments.items) {
        const QByteArray type = argument.field("type").bytes;
        const Reply& label = argument.field("display_text");
        const QString token = displayText(argument.field("token").bytes);
        QString value = displayText(label.isNil() ? argument.field("name").bytes : label.bytes);
        if (type == "oneof" || type == "block") {
            value = syntaxOf(argument.field("arguments"), type == "oneof" ? u'|' : u' ');
        } else if (type == "pure-token") {
            value.clear();
        }
        QString part = (token + u' ' + value).trimmed();
        if (hasFlag(argument, "multiple")) {
            part += " [" + (hasFlag(argument, "multiple_token") ? part : value) + " ...]";
        }
        if (hasFlag(argument, "optional")) {
            part = u'[' + part + u']';
        } else if (type == "oneof" && part.contains(u' ')) {
            part = u'<' + part + u'>';
        }
        parts.append(part);
    }
    return parts.join(separator);
}

/// Splits at each separator outside all brackets.
QStringList splitOutside(const QString& text, QChar separator)
{
    QStringList parts{QString()};
    int depth = 0;
    for (const QChar character : text) {
        depth += (character == u'[' || character == u'<' ? 1 : 0) -
                 (character == u']' || character == u'>' ? 1 : 0);
        if (character == separator && depth == 0) {
            parts.append(QString());
        } else {
            parts.last() += character;
        }
    }
    parts.removeAll(QString());
    return parts;
}

/// If `word` is a keyword that opens this bracketed part, what has to follow it.
std::optional<QStringList> afterKeyword(const QString& part, const QString& word)
{
    if (!part.startsWith(u'[') && !part.startsWith(u'<')) {
        return std::nullopt;
    }
    for (const QString& choice : splitOutside(part.mid(1, part.size() - 2), u'|')) {
        const QStringList words = splitOutside(choice, u' ');
        if (words.value(0) == word.toUpper()) {
            return words.mid(1);
        }
    }
    return std::nullopt;
}

void consume(QStringList& parts, const QString& word)
{
    for (qsizetype index = 0; index < parts.size(); ++index) {
        if (const std::optional<QStringList> following = afterKeyword(parts[index], word)) {
            parts.removeAt(index);
            parts = *following + parts;
            return;
        }
        if (!parts[index].startsWith(u'[')) {
            parts = parts.mid(index + 1);
            return;
        }
    }
}

} // namespace

CommandHelp builtInHelp(const QByteArray& name)
{
    static const QHash<QByteArray, QString> syntaxes = [] {
        const std::initializer_list<std::pair<const char*, const char*>> shared{
            {"GET,INCR,DECR,STRLEN,TYPE,TTL,PTTL,PERSIST,ZCARD,HGETALL,HKEYS,HVALS,HLEN,LLEN,SCARD,SMEMBERS,"
             "XLEN,"
             "OBJECT ENCODING",
             "key"},
            {"DEL,UNLINK,EXISTS,MGET,WATCH", "key [key ...]"},
            {"SET", "key value [NX|XX] [GET] [EX seconds|PX milliseconds|KEEPTTL]"},
            {"INCRBY", "key increment"},
            {"EXPIRE", "key seconds"},
            {"PEXPIRE", "key milliseconds"},
            {"RENAME", "key newkey"},
            {"KEYS", "pattern"},
            {"SCAN", "cursor [MATCH pattern] [COUNT count] [TYPE type]"},
            {"ZSCAN,HSCAN,SSCAN", "key cursor [MATCH pattern] [COUNT count]"},
            {"ZADD", "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]"},
            {"ZRANGE", "key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]"},
            {"ZREVRANGE", "key start stop [WITHSCORES]"},
            {"ZRANGEBYSCORE", "key min max [WITHSCORES] [LIMIT offset count]"},
            {"ZREVRANGEBYSCORE", "key max min [WITHSCORES] [LIMIT offset count]"},
            {"ZCOUNT,ZLEXCOUNT,ZREMRANGEBYSCORE", "key min max"},
            {"ZREMRANGEBYRANK,LRANGE,LTRIM", "key start stop"},
            {"ZSCORE,ZRANK,ZREVRANK,SISMEMBER", "key member"},
            {"ZREM,ZMSCORE,SADD,SREM", "key member [member ...]"},
            {"ZINCRBY", "key increment member"},
            {"ZPOPMIN,ZPOPMAX,LPOP,RPOP", "key [count]"},
            {"BZPOPMIN,BZPOPMAX,BLPOP,BRPOP", "key [key ...] timeout"},
            {"ZUNIONSTORE,ZINTERSTORE",
             "destination numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE SUM|MIN|MAX]"},
            {"HSET", "key field value [field value ...]"},
            {"HGET,HEXISTS", "key field"},
            {"HDEL,HMGET", "key field [field ...]"},
            {"HINCRBY", "key field increment"},
            {"LPUSH,RPUSH", "key element [element ...]"},
            {"XADD", "key *|id field value [field value ...]"},
            {"XRANGE", "key start end [COUNT count]"},
            {"EVAL", "script numkeys [key [key ...]] [arg [arg ...]]"},
            {"EVALSHA", "sha1 numkeys [key [key ...]] [arg [arg ...]]"},
            {"SUBSCRIBE", "channel [channel ...]"},
            {"PSUBSCRIBE", "pattern [pattern ...]"},
            {"PUBLISH", "channel message"},
            {"MEMORY USAGE", "key [SAMPLES count]"},
            {"CLUSTER KEYSLOT", "key"},
            {"CONFIG GET", "parameter"},
            {"CONFIG SET", "parameter value"},
            {"INFO", "[section]"}};
        QHash<QByteArray, QString> table;
        for (const auto& [names, syntax] : shared) {
            for (const QByteArray& known : QByteArray(names).split(',')) {
                table.insert(known, QString::fromLatin1(syntax));
            }
        }
        return table;
    }();
    return {syntaxes.value(name), {}};
}

CommandHelp helpInDocs(const Reply& entry)
{
    return {syntaxOf(entry.field("arguments"), u' ').left(maxSyntaxLength),
            previewText(entry.field("summary").bytes, maxSyntaxLength)};
}

QString remainingSyntax(const QString& syntax, const QList<QByteArray>& arguments)
{
    QStringList parts = splitOutside(syntax, u' ');
    for (const QByteArray& argument : arguments) {
        consume(parts, QString::fromUtf8(argument));
    }
    return parts.join(u' ');
}

QList<QByteArray> keywordsIn(const QString& syntax)
{
    static const QRegularExpression keyword(R"(\b[A-Z][A-Z0-9_-]+\b)");
    QList<QByteArray> keywords;
    for (const QRegularExpressionMatch& match : keyword.globalMatch(syntax)) {
        keywords.append(match.captured().toLatin1());
    }
    return keywords;
}

} // namespace scoreline::inline keys
