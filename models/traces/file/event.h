#pragma once

#include "models/traces/commands/command_rules.h"

namespace scoreline::traces {

// A recording stays within these. The recorder stops at them, and the reader refuses more.
inline constexpr qint64 maxCommands = 5'000'000;
inline constexpr qint64 maxEventBytes = qint64{512} * 1024 * 1024;
inline constexpr qint64 maxBytesOfOneEvent = qint64{32} * 1024 * 1024;
inline constexpr qsizetype maxWordsOfOneEvent = 500'000;
inline constexpr int maxClients = 200'000;
inline constexpr int maxKeys = 500'000;
inline constexpr int maxNodes = 1000;

/// What ran a command together with others.
enum class Atomic : quint8 { No, Script, Transaction };

/// One entry of a recording, in the order in which a server ran things.
struct Event {
    /// The numbers are stored.
    enum class Kind : quint8 {
        Command,  ///< The command's words, with its name in capitals.
        Contents, ///< Key, type and items, as they were read. A missing key has no items.
        Ttl,      ///< Key and the reply of PTTL.
        Absent,   ///< A key that did not exist before its first command.
        Unread,   ///< Key, type, and why its contents were not read: `too-large`, `denied` or `type`.
        Unblock,  ///< The client no longer waits in a blocking pop.
        Client,   ///< The client's address and name.
    };

    Kind kind = Kind::Command;
    Instant time;
    int client = 0;
    Atomic atomic = Atomic::No;
    /// Nothing can have run between the event before and this one.
    bool continuesGroup = false;
    /// A command of which only the name, one key and perhaps a hash's field are stored. Or some of the
    /// members of a set that is too large.
    bool isPartial = false;
    /// `EVALSHA 0a1b2c3d`, if a script sent the command.
    QByteArray script;
    Words words;
};

} // namespace scoreline::traces
