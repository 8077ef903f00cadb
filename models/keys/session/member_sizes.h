#pragma once

#include "models/base/async/batch_size.h"
#include "models/server/session/server_session.h"

#include <QCache>

namespace scoreline::inline keys {

/// What one read may bring. A key with a larger member is too large to sample.
inline constexpr qint64 mostBytesPerRead = qint64{32} * 1024 * 1024;

/// Why a key with such members is not read.
Error tooLargeToSample();

/// How large the members of a connection's keys are. Redis cannot send part of a member, so this is learnt
/// before members are asked for: from MEMORY USAGE, from a key's two ends where that cannot tell, and from
/// every reply since.
class MemberSizes {
public:
    explicit MemberSizes(ServerSession& session);

    /// One round trip for ordinary keys, and none for keys that were measured in the last half minute.
    Task<Done> measure(QList<QByteArray> sortedSets);
    /// The same for the keys, of any type, whose members these commands read.
    Task<Done> measureFor(QList<Command> reads);

    // These take a key that was not measured for small.

    /// Fails if a single member is too large for a read.
    [[nodiscard]] Result<Done> check(const QByteArray& key) const;
    /// How many of `wanted` members fit, if each is like the largest that were seen. At least one.
    [[nodiscard]] qint64 fitting(const QByteArray& key, qint64 wanted,
                                 qint64 mostBytes = mostBytesPerRead) const;
    /// The same by the average member, for a walk through the key.
    [[nodiscard]] qint64 stepOf(const QByteArray& key, qint64 wanted,
                                qint64 mostBytes = mostBatchBytes) const;
    /// What so many average members come to.
    [[nodiscard]] qint64 bytesOf(const QByteArray& key, qint64 count) const;
    /// Splits the keys, in their order, so that `membersEach` members of all in a group fit one read.
    [[nodiscard]] QList<QList<QByteArray>> groups(const QList<QByteArray>& keys, qint64 membersEach) const;

    // As the reads of Permissions. A command whose members would be too large fails without being sent.
    Task<Reply> look(Command command);
    Task<QList<Reply>> lookAll(QList<Command> commands);
    Task<QList<Result<Reply>>> lookEach(QList<Command> commands);
    /// For a caller that has measured the keys that need it.
    Task<QList<Result<Reply>>> lookEachMeasured(QList<Command> commands);

private:
    struct Size {
        /// Of the whole key. Nothing without MEMORY USAGE.
        std::optional<qint64> total;
        qint64 average = 0;
        /// A member's share of the reply in which that was highest.
        qint64 largest = 0;
        QDeadlineTimer stands;
    };

    /// Says whether the key's ends have to be read too.
    bool noteMeasured(const QByteArray& key, const Result<Reply>& count, const Result<Reply>& memory,
                      bool isOneOfMany);
    Task<Done> readEnds(QList<Command> reads);
    void noteReply(const Command& command, qint64 members, qint64 bytes);
    [[nodiscard]] Result<Done> checkRead(const Command& command) const;
    Task<QList<Result<Reply>>> lookOneByOne(QList<Command> commands);
    [[nodiscard]] Size sizeOf(const QByteArray& key) const;

    ServerSession& m_session;
    QCache<QByteArray, Size> m_sizes;
    /// Until then, MEMORY USAGE is taken as refused.
    QDeadlineTimer m_withoutMemory;
};

} // namespace scoreline::inline keys
