#pragma once

#include <QByteArray>
#include <QHash>

namespace scoreline::inline server {

enum class Effect { Read, Write };

/// Where a command names its keys, counted after its name.
enum class KeyPosition {
    None,
    Anywhere, ///< It can reach keys that it does not name.
    Family,   ///< The subcommand decides.
    First,
    FirstTwo,
    Second,
    All,
    AllButFirst,
    AllButLast,
    Pairs,               ///< key value key value…
    Counted,             ///< one argument, then a count and that many keys
    CountFirst,          ///< a count and that many keys
    CountedPairs,        ///< a count and that many pairs
    FirstAndCounted,     ///< a destination, then a count and that many keys
    Streams,             ///< The first half of what follows STREAMS.
    FirstUnlessIndirect, ///< BY, GET and STORE reach further keys.
    FirstTwoUnlessDb,    ///< DB reaches another database.
};

struct CommandTraits {
    Effect effect;
    KeyPosition keys;
};

/// The commands of Redis 6.2 to 8 and of Valkey, by the names that Command::name() gives. Whatever changes
/// the data, the server or another client is a write.
const QHash<QByteArray, CommandTraits>& commandTable();

} // namespace scoreline::inline server
