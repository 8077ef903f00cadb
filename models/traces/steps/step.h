#pragma once

#include "models/server/redis/reply.h"
#include "models/traces/file/event.h"

namespace scoreline::traces {

/// Stands for the server itself, which expires keys.
inline constexpr int noClient = -1;

struct MemberChange {
    enum class Kind : quint8 {
        Added,
        Rescored,
        Removed,
        // For a set whose contents are unknown:
        Set,
        RemovedIfPresent,
        PerhapsChanged,
    };

    [[nodiscard]] bool isRemoval() const { return kind == Kind::Removed || kind == Kind::RemovedIfPresent; }

    Kind kind = Kind::Added;
    QByteArray member;
    /// The score afterwards, or the one that it was removed with.
    double score = 0;
};

/// One thing that happened to one key, with its effect as the replay worked it out.
struct Step {
    enum class Kind : quint8 {
        Command,
        Served, ///< A blocking pop that had been waiting got its item.
        Expired,
    };

    [[nodiscard]] QByteArray name() const { return words.value(0); }

    /// Counts from 0. Steps of one group ran with nothing between them.
    qint64 number = 0;
    qint64 group = 0;
    Kind kind = Kind::Command;
    Instant time;
    int client = noClient;
    /// An index into the trace's keys.
    int key = 0;
    Atomic atomic = Atomic::No;
    QByteArray script;
    Words words;
    /// The command had more words, or longer ones.
    bool isPartial = false;
    Operation operation = Operation::Other;
    bool isWrite = false;

    /// False if the key's contents were unknown, or the command is not replayed.
    bool isKnown = false;
    /// It may have changed members that `changes` does not list.
    bool hasUnlistedChanges = false;
    /// A blocking pop found nothing.
    bool waits = false;
    /// The client is assumed to have been waiting since before the recording.
    bool isAssumed = false;
    /// Why the server refused it. Empty if it did not.
    QByteArray failure;
    /// The start of a reply that is a string.
    std::optional<QByteArray> text;
    /// A reply that is a number, or how many members or items it had.
    std::optional<qint64> count;
    /// In milliseconds, if the command set one.
    std::optional<qint64> ttl;
    /// The key's number of items, or a counter's value.
    std::optional<qint64> sizeBefore;
    std::optional<qint64> size;
    QList<MemberChange> changes;
    /// What a range read returned. Only the first few are stored.
    QList<Member> found;
};

} // namespace scoreline::traces
