#pragma once

#include "models/base/async/batch_size.h"
#include "models/server/session/server_session.h"

#include <QCache>

namespace scoreline::inline keys {

/// The size limit of one read. A key with a larger member is too large to sample.
inline constexpr qint64 maxBytesPerRead = qint64{32} * 1024 * 1024;

/// The error for a key with such a member.
Error tooLargeToSample();

/// The member sizes of a connection's keys. Redis cannot send part of a member, so sizes are estimated before
/// members are read: from MEMORY USAGE, from the first and last member if that is inconclusive, and from
/// every later reply.
class MemberSizes {
public:
    explicit MemberSizes(ServerSession& session);

    /// One round trip for ordinary keys, and none for keys that were measured in the last half minute.
    Task<Done> measure(QList<QByteArray> sortedSets);
    /// The same for the keys, of any type, whose members these commands read.
    Task<Done> measureFor(QList<Command> reads);

    // These assume that an unmeasured key is small.

    /// Fails if a single member is too large for a read.
    [[nodiscard]] Result<Done> check(const QByteArray& key) const;
    /// How many of `wanted` members fit, assuming the largest size seen. At least one.
    [[nodiscard]] qint64 fitting(const QByteArray& key, qint64 wanted,
                                 qint64 maxBytes = maxBytesPerRead) const;
    /// The same, assuming the average size. For walking a whole key.
    [[nodiscard]] qint64 stepOf(const QByteArray& key, qint64 wanted, qint64 maxBytes = maxBatchBytes) const;
    /// The memory of the whole key, if MEMORY USAGE has reported it.
    [[nodiscard]] std::optional<qint64> memoryOf(const QByteArray& key) const { return sizeOf(key).total; }
    /// The size of `count` average members.
    [[nodiscard]] qint64 bytesOf(const QByteArray& key, qint64 count) const;
    /// Splits the keys, in their order, so that `membersEach` members of all in a group fit one read.
    [[nodiscard]] QList<QList<QByteArray>> groups(const QList<QByteArray>& keys, qint64 membersEach) const;

    // Like the reads of Permissions, but a command whose reply would be too large fails without being sent.
    Task<Reply> read(Command command);
    Task<QList<Reply>> readAll(QList<Command> commands);
    Task<QList<Result<Reply>>> readEach(QList<Command> commands);
    /// For a caller that has measured the keys that need it.
    Task<QList<Result<Reply>>> readEachMeasured(QList<Command> commands);

private:
    struct Size {
        /// Of the whole key. nullopt without MEMORY USAGE.
        std::optional<qint64> total;
        qint64 average = 0;
        /// The highest bytes per member of any reply so far.
        qint64 largest = 0;
        QDeadlineTimer validUntil;
    };

    /// Returns true if the key's first and last members must be read too.
    bool noteMeasured(const QByteArray& key, const Result<Reply>& count, const Result<Reply>& memory,
                      bool isOneOfMany);
    Task<Done> readEnds(QList<Command> reads);
    void noteReply(const Command& command, qint64 members, qint64 bytes);
    [[nodiscard]] Result<Done> checkRead(const Command& command) const;
    Task<QList<Result<Reply>>> readOneByOne(QList<Command> commands);
    [[nodiscard]] Size sizeOf(const QByteArray& key) const;

    ServerSession& m_session;
    QCache<QByteArray, Size> m_sizes;
};

} // namespace scoreline::inline keys
