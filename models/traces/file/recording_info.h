#pragma once

#include "models/traces/file/event.h"
#include "models/traces/file/key_choice.h"

namespace scoreline::traces {

/// What is known when a recording starts.
struct RecordingHeader {
    static std::optional<RecordingHeader> fromCbor(const QByteArray& bytes);
    [[nodiscard]] QByteArray toCbor() const;

    /// The server's address, and "Redis 7.0.15".
    QString server;
    QString product;
    KeyChoice choice;
    /// Of the connection that recorded it.
    QList<QByteArray> scope;
    bool hasValues = true;
    /// False if CLIENT LIST was denied.
    bool hasClientNames = true;
};

/// The numbers are stored.
enum class Ending : quint8 {
    TimeLimit,
    Stopped,
    SizeLimit,
    FellBehind,
    ConnectionLost,
    /// Never stored: the file lacks its end, or a part of it is damaged.
    Damaged,
};

/// The name in JSON: time-limit, stopped, size-limit, fell-behind, connection-lost, damaged.
QString endingName(Ending ending);

/// A client that was blocked in a pop before MONITOR began, which is assumed to be its next pop.
struct EarlyWaiter {
    int client = 0;
    /// The time of its first command.
    Instant until;
    Words words;
};

/// What is known when a recording ends.
struct RecordingFooter {
    static std::optional<RecordingFooter> fromCbor(const QByteArray& bytes);
    [[nodiscard]] QByteArray toCbor() const;

    Ending ending = Ending::Damaged;
    /// By the server's clock.
    Instant start;
    Instant end;
    /// True if every chosen key that existed is in the recording.
    bool listsAllKeys = false;
    /// How many keys were left out because the ACL denies them.
    qint64 deniedKeys = 0;
    QList<EarlyWaiter> earlyWaiters;
};

/// From 1970 to the year 9999. Other times in a file mean that it is damaged.
bool isPlausible(Instant time);

} // namespace scoreline::traces
