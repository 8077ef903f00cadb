#pragma once

#include "models/base/async/task.h"
#include "models/server/redis/client.h"

// Writes that are planned here and made by lua/libraries/guarded_writes.lua, so that a preview shows exactly
// what will run.

namespace scoreline::inline keys {

/// A command whose reply must still be as it was when the write was planned. An empty value stands for nil.
struct Guard {
    enum class Test { Is, IsNot, IsScore };

    static Guard is(Command read, const QByteArray& value) { return {Test::Is, value, std::move(read)}; }
    static Guard is(Command read, qint64 number) { return is(std::move(read), QByteArray::number(number)); }
    static Guard isNot(Command read, const QByteArray& value)
    {
        return {Test::IsNot, value, std::move(read)};
    }
    static Guard hasScore(const QByteArray& key, const QByteArray& member, double score)
    {
        return {Test::IsScore, scoreText(score), Command("ZSCORE", key, member)};
    }

    Test test = Test::Is;
    QByteArray expected;
    /// The last guard of a write may be an LREM, which saves a second walk through the list.
    Command command;
    /// If it asks whether a queue is paused: the two lists between which a pause moves the waiting jobs.
    QList<QByteArray> pauseLists;
};

/// All of it happens, or nothing.
struct GuardedWrite {
    /// The writes in redis-cli syntax.
    [[nodiscard]] QStringList lines() const;
    [[nodiscard]] qint64 byteCount() const;
    /// Makes it suit a queue that was paused or resumed since. `guard` is an index, of one with `pauseLists`.
    void swapPauseLists(qsizetype guard);
    GuardedWrite& operator+=(const GuardedWrite& other);

    QList<Guard> guards;
    QList<Command> writes;
};

/// Puts a Bull job into its list by its priority, which the sorted set `priorities` must hold already.
Command insertionByPriority(const QByteArray& list, const QByteArray& id, const QByteArray& priorities,
                            const QByteArray& priority);

/// One script call. The guards of `queue` come before all writes, and its writes follow if any was made.
Command guardedCall(const GuardedWrite& queue, const QList<const GuardedWrite*>& writes);

/// For the undo journal. The bytes start with the format's version.
QByteArray packWrites(const QList<GuardedWrite>& writes);
Result<QList<GuardedWrite>> unpackWrites(const QByteArray& packed);

} // namespace scoreline::inline keys
