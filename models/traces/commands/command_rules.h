#pragma once

// The commands that a replay runs. Any other command of a recording is only shown.

#include "models/base/values/time.h"
#include "models/server/redis/command.h"

namespace scoreline::traces {

using Words = QList<QByteArray>;

/// How to read, measure and fill a key of one type.
struct KeyType {
    /// nullptr for a type whose contents are not recorded, such as a stream.
    static const KeyType* named(QByteArrayView name);

    /// Reads up to `count` items.
    [[nodiscard]] Command read(const QByteArray& key, qint64 count) const;
    /// Gives the number of items, or the start of a string.
    [[nodiscard]] Command size(const QByteArray& key) const;
    /// The commands that fill an empty key with the items that read() gave.
    [[nodiscard]] QList<Command> fill(const QByteArray& key, const Words& items) const;
    /// The items in a form that is equal for equal contents.
    [[nodiscard]] Words comparable(const Words& items) const;
    [[nodiscard]] bool isSortedSet() const { return name == "zset"; }
    [[nodiscard]] bool isString() const { return name == "string"; }

    /// As TYPE gives it.
    QByteArray name;
    const char* sizeCommand = "";
    const char* addCommand = "";
    qsizetype wordsPerItem = 1;
};

enum class Operation : quint8 {
    Other,         ///< A command that is not replayed.
    Read,          ///< Its reply is small.
    Count,         ///< ZCARD, ZCOUNT, and GET, which reads a counter.
    ReadRange,     ///< ZRANGE and its relatives.
    SetScores,     ///< ZADD and ZINCRBY.
    RemoveMembers, ///< ZREM.
    RemoveRange,
    Pop,
    Delete,
    Expire,
    Store,  ///< Replaces its first key with something made from the others.
    Rename, ///< RENAME and COPY.
    Write,
};

struct CommandRule {
    Operation operation = Operation::Other;
    /// nullptr if it suits any type.
    const KeyType* type = nullptr;
};

/// `name` is in capitals.
CommandRule ruleOf(const QByteArray& name);

/// A command that takes from the first of several keys that is not empty, and may wait for one.
struct Pop {
    /// nullopt for other commands, and for one that the server would refuse.
    static std::optional<Pop> in(const Words& words);

    /// The same for one key, without waiting.
    [[nodiscard]] Command from(const QByteArray& key) const;

    Words keys;
    QByteArray name;
    Words afterKey;
    /// Where the item goes.
    std::optional<QByteArray> destination;
    bool blocks = false;
    /// nullopt to wait for ever.
    std::optional<Duration> timeout;
};

/// A command that sets a TTL, rewritten for a server on which the key must not expire by itself.
struct ExpiryChange {
    /// nullopt if the command sets none, or the server would refuse it.
    static std::optional<ExpiryChange> in(const Words& words, Instant now);

    Command command;
    /// In Unix milliseconds.
    qint64 deadline = 0;
    /// An option such as NX may leave the earlier TTL in force.
    bool isConditional = false;
};

/// The members that ZADD, ZINCRBY or ZREM name.
struct NamedMembers {
    static NamedMembers in(const Words& words);

    Words members;
    /// ZADD without a condition: the scores afterwards do not depend on those before.
    bool isUnconditional = false;
};

/// What ZRANGE, one of its relatives, or a ZREMRANGEBY… covers.
struct RangeRead {
    enum class By { Rank, Score, Lex };

    static RangeRead in(const Words& words);

    /// The read that gives these members, with their scores unless it is by name.
    Command command;
    By by = By::Rank;
    /// Set if it is by score.
    ScoreRange scores;
    /// By rank, from the lowest score on.
    bool isFromFront = false;
    /// nullopt if the command sets no limit.
    std::optional<qint64> maxCount;
};

} // namespace scoreline::traces
