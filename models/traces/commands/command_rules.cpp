#include "models/traces/commands/command_rules.h"

#include "models/server/redis/replayed_moment.h"

#include <QSet>

#include <algorithm>
#include <cmath>

namespace scoreline::traces {
namespace {

constexpr qsizetype wordsPerFill = 2000;
constexpr qint64 maxNumberLength = 20;
/// About 3,000 years in ms. It keeps the arithmetic within 63 bits.
constexpr qint64 maxTtl = 100'000'000'000'000;
constexpr double maxTimeoutSeconds = 1e9;

std::optional<qint64> wholeNumber(const QByteArray& word)
{
    bool isNumber = false;
    const qint64 number = word.toLongLong(&isNumber);
    return isNumber && QByteArray::number(number) == word ? std::optional(number) : std::nullopt;
}

/// The place of the first of these options, from `start` on, or -1.
qsizetype optionAt(const Words& words, qsizetype start, const Words& options)
{
    for (qsizetype index = start; index < words.size(); ++index) {
        if (options.contains(words[index].toUpper())) {
            return index;
        }
    }
    return -1;
}

/// `form` is EX, PX, EXAT or PXAT.
std::optional<qint64> deadlineIn(const QByteArray& word, const QByteArray& form, Instant now)
{
    const std::optional<qint64> number = wholeNumber(word);
    if (!number) {
        return std::nullopt;
    }
    const qint64 start = unixMilliseconds(now);
    return std::clamp(*number, -maxTtl, maxTtl) * (form.startsWith('P') ? 1 : 1000) +
           (form.endsWith("AT") ? 0 : start);
}

/// ZMPOP and LMPOP: a count, the keys, an end, and perhaps COUNT.
std::optional<Pop> multiPopIn(const Words& words, qsizetype countAt, bool isList)
{
    const qint64 count = wholeNumber(words.value(countAt)).value_or(0);
    if (count <= 0 || count >= words.size() - countAt - 1) {
        return std::nullopt;
    }
    static const QHash<QByteArray, QByteArray> names{
        {"MIN", "ZPOPMIN"}, {"MAX", "ZPOPMAX"}, {"LEFT", "LPOP"}, {"RIGHT", "RPOP"}};
    const Words rest = words.mid(countAt + 1 + count);
    const QByteArray name = names.value(rest.first().toUpper());
    if (name.isEmpty() || name.startsWith('Z') == isList) {
        return std::nullopt;
    }
    return Pop{.keys = words.mid(countAt + 1, count), .name = name, .afterKey = rest.mid(2, 1)};
}

double boundOf(const QByteArray& word)
{
    return scoreOfBound(word).value_or(0);
}

} // namespace

const KeyType* KeyType::named(QByteArrayView name)
{
    static const QList<KeyType> types{{"zset", "ZCARD", "ZADD", 2},
                                      {"string", "STRLEN", "SET"},
                                      {"hash", "HLEN", "HSET", 2},
                                      {"list", "LLEN", "RPUSH"},
                                      {"set", "SCARD", "SADD"}};
    const auto found = std::ranges::find_if(types, [&](const KeyType& type) { return type.name == name; });
    return found != types.end() ? &*found : nullptr;
}

Command KeyType::read(const QByteArray& key, qint64 count) const
{
    if (isSortedSet()) {
        return Command("ZRANGE", key, 0, count - 1, "WITHSCORES");
    }
    if (name == "list") {
        return Command("LRANGE", key, 0, count - 1);
    }
    const char* ofCollection = name == "hash" ? "HGETALL" : "SMEMBERS";
    return Command(isString() ? "GET" : ofCollection, key);
}

Command KeyType::size(const QByteArray& key) const
{
    return isString() ? Command("GETRANGE", key, 0, maxNumberLength) : Command(sizeCommand, key);
}

QList<Command> KeyType::fill(const QByteArray& key, const Words& items) const
{
    QList<Command> commands;
    for (qsizetype start = 0; start < (isString() ? std::min<qsizetype>(items.size(), 1) : items.size());
         start += wordsPerFill) {
        Words part = items.mid(start, isString() ? 1 : wordsPerFill);
        for (qsizetype index = 1; isSortedSet() && index < part.size(); index += 2) {
            part.swapItemsAt(index - 1, index);
        }
        commands.append(Command(Words{addCommand, key} + part));
    }
    return commands;
}

Words KeyType::comparable(const Words& items) const
{
    Words joined;
    for (qsizetype index = 0; index < items.size(); index += wordsPerItem) {
        const QByteArray second = wordsPerItem == 2 ? items.value(index + 1) : QByteArray();
        // Versions write the same score differently. Adding 0 turns -0 into 0.
        joined.append(QByteArray::number(items[index].size()) + ':' + items[index] +
                      (isSortedSet() ? scoreText(parseScore(second).value_or(0) + 0.0) : second));
    }
    if (name != "list") {
        std::sort(joined.begin(), joined.end());
    }
    return joined;
}

CommandRule ruleOf(const QByteArray& name)
{
    static const QHash<QByteArray, CommandRule> rules = [] {
        QHash<QByteArray, CommandRule> table;
        const auto add = [&](Operation operation, const char* type, const QByteArray& names) {
            for (const QByteArray& each : names.split(' ')) {
                table.insert(each, {operation, KeyType::named(type)});
            }
        };
        add(Operation::Count, "zset", "ZCARD ZCOUNT ZLEXCOUNT");
        add(Operation::Read, "zset", "ZRANK ZREVRANK ZSCORE");
        add(Operation::ReadRange, "zset",
            "ZRANGE ZRANGEBYLEX ZRANGEBYSCORE ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE");
        add(Operation::SetScores, "zset", "ZADD ZINCRBY");
        add(Operation::RemoveMembers, "zset", "ZREM");
        add(Operation::RemoveRange, "zset", "ZREMRANGEBYLEX ZREMRANGEBYRANK ZREMRANGEBYSCORE");
        add(Operation::Pop, "zset", "BZMPOP BZPOPMAX BZPOPMIN ZMPOP ZPOPMAX ZPOPMIN");
        add(Operation::Store, "zset", "ZDIFFSTORE ZINTERSTORE ZRANGESTORE ZUNIONSTORE");
        add(Operation::Count, "string", "GET");
        add(Operation::Write, "string",
            "APPEND DECR DECRBY GETDEL GETEX GETSET INCR INCRBY INCRBYFLOAT MSET PSETEX SET SETEX SETNX");
        add(Operation::Read, "hash", "HEXISTS HLEN");
        add(Operation::Write, "hash", "HDEL HINCRBY HINCRBYFLOAT HMSET HSET HSETNX");
        add(Operation::Read, "list", "LLEN");
        add(Operation::Write, "list", "LINSERT LPUSH LPUSHX LREM LSET LTRIM RPUSH RPUSHX");
        add(Operation::Pop, "list", "BLMOVE BLMPOP BLPOP BRPOP BRPOPLPUSH LMOVE LMPOP LPOP RPOP RPOPLPUSH");
        add(Operation::Read, "set", "SCARD SISMEMBER");
        add(Operation::Write, "set", "SADD SREM");
        add(Operation::Read, "", "EXISTS TYPE");
        add(Operation::Delete, "", "DEL FLUSHALL FLUSHDB UNLINK");
        add(Operation::Expire, "", "EXPIRE EXPIREAT PERSIST PEXPIRE PEXPIREAT");
        add(Operation::Rename, "", "COPY RENAME RENAMENX");
        return table;
    }();
    return rules.value(name);
}

std::optional<Pop> Pop::in(const Words& words)
{
    const QByteArray& name = words.first();
    const bool blocks = name.startsWith('B');
    if (ruleOf(name).operation != Operation::Pop || words.size() < (blocks ? 3 : 2)) {
        return std::nullopt;
    }
    const bool isMulti = name.endsWith("MPOP");
    const QByteArray plain = blocks ? name.mid(1) : name;
    const Words given = blocks && !isMulti ? words.first(words.size() - 1) : words;
    std::optional<Pop> pop = Pop{.keys = given.mid(1, 1), .name = plain, .afterKey = given.mid(2)};
    if (isMulti) {
        pop = multiPopIn(words, blocks ? 2 : 1, plain == "LMPOP");
    } else if (plain == "LMOVE" || plain == "RPOPLPUSH") {
        pop->destination = given.value(2);
        pop = given.size() > 2 ? pop : std::nullopt;
    } else if (blocks) {
        pop = Pop{.keys = given.mid(1), .name = plain};
    }
    const std::optional<double> seconds = blocks ? parseScore(isMulti ? words[1] : words.last()) : 0;
    if (!pop || !seconds || *seconds < 0) {
        return std::nullopt;
    }
    pop->blocks = blocks;
    if (*seconds > 0) {
        pop->timeout = Duration(std::llround(std::min(*seconds, maxTimeoutSeconds) * 1e6));
    }
    return pop;
}

Command Pop::from(const QByteArray& key) const
{
    return Command(Words{name, key} + afterKey);
}

std::optional<ExpiryChange> ExpiryChange::in(const Words& words, Instant now)
{
    const QByteArray& name = words.first();
    Words changed = words;
    qsizetype timeAt = 2;
    QByteArray form = name.startsWith('P') ? "PX" : "EX";
    bool isConditional = false;
    if (name == "SET" || name == "GETEX") {
        const qsizetype firstOption = name == "SET" ? 3 : 2;
        timeAt = optionAt(words, firstOption, {"EX", "PX", "EXAT", "PXAT"}) + 1;
        if (timeAt == 0) {
            return std::nullopt;
        }
        form = std::exchange(changed[timeAt - 1], "PXAT").toUpper();
        isConditional = words.size() > firstOption + 2;
    } else if (name == "SETEX" || name == "PSETEX") {
        changed = {"SET", words.value(1), words.value(3), "PXAT", words.value(2)};
        timeAt = 4;
    } else if (name.contains("EXPIRE")) {
        form += name.endsWith("AT") ? "AT" : "";
        changed[0] = "PEXPIREAT";
        isConditional = words.size() > 3;
    } else {
        return std::nullopt;
    }
    const std::optional<qint64> deadline = deadlineIn(changed.value(timeAt), form, now);
    if (!deadline || (!name.contains("EXPIRE") && changed[timeAt].toLongLong() <= 0)) {
        return std::nullopt;
    }
    changed[timeAt] = QByteArray::number(ReplayedMoment::storedExpiry(*deadline));
    return ExpiryChange{Command(changed), *deadline, isConditional};
}

NamedMembers NamedMembers::in(const Words& words)
{
    NamedMembers named{.isUnconditional = words.first() == "ZADD"};
    qsizetype at = 2;
    static const Words options{"NX", "XX", "GT", "LT", "INCR", "CH"};
    for (; words.first() == "ZADD" && at < words.size() && words[at].size() <= 4 &&
           options.contains(words[at].toUpper());
         ++at) {
        named.isUnconditional = named.isUnconditional && words[at].toUpper() == "CH";
    }
    const qsizetype stride = words.first() == "ZREM" ? 1 : 2;
    for (at += stride - 1; at < words.size(); at += stride) {
        named.members.append(words[at]);
    }
    if (named.members.size() > 1) {
        QSet<QByteArray> seen;
        named.members.removeIf([&](const QByteArray& member) {
            const qsizetype before = seen.size();
            seen.insert(member);
            return seen.size() == before;
        });
    }
    return named;
}

RangeRead RangeRead::in(const Words& words)
{
    const QByteArray& name = words.first();
    Words read = words;
    if (name.startsWith("ZREM")) {
        read[0] = name.endsWith("RANK") ? "ZRANGE" : "Z" + name.mid(4);
    }
    By by = By::Rank;
    if (name.endsWith("SCORE") || optionAt(words, 4, {"BYSCORE"}) >= 0) {
        by = By::Score;
    } else if (name.endsWith("LEX") || optionAt(words, 4, {"BYLEX"}) >= 0) {
        by = By::Lex;
    }
    if (by != By::Lex && optionAt(words, 4, {"WITHSCORES"}) < 0) {
        read.append("WITHSCORES");
    }
    RangeRead range{.command = Command(read), .by = by};
    const double first = boundOf(words.value(2));
    const double last = boundOf(words.value(3));
    range.isFromFront =
        by == By::Rank && first == 0 && !name.startsWith("ZREV") && optionAt(words, 4, {"REV"}) < 0;
    if (by == By::Score) {
        range.scores = {std::min(first, last), std::max(first, last)};
    }
    if (const qsizetype limit = optionAt(words, 4, {"LIMIT"}); limit >= 0 && by != By::Rank) {
        const qint64 count = wholeNumber(words.value(limit + 2)).value_or(-1);
        range.maxCount = count >= 0 ? std::optional(count) : std::nullopt;
    } else if (by == By::Rank && (first < 0) == (last < 0) && std::abs(first) + std::abs(last) < 1e15) {
        range.maxCount = std::max<qint64>(std::llround(last - first) + 1, 0);
    }
    return range;
}

} // namespace scoreline::traces
