#pragma once

#include "models/keys/session/member_sizes.h"
#include "models/keys/patterns/record_mapping.h"

#include <QHash>

namespace scoreline::queues {

/// The maximum size read of one payload or error.
inline constexpr qint64 maxShownBytes = qint64{256} * 1024;

/// Names a read. The index distinguishes the same read for different jobs.
using ReadName = std::pair<QByteArray, qsizetype>;

/// Reads that are sent together.
class QueueReads {
public:
    void request(const QByteArray& name, Command command, qsizetype index = 0);
    /// A hash field cannot be read partially, so its length is checked first and it is skipped if too long.
    void requestField(const QByteArray& name, const RecordLocation& place, qsizetype index = 0,
                      qint64 maxBytes = maxShownBytes);

private:
    friend class QueueReader;

    struct NamedRead {
        ReadName name;
        Command command;
        std::optional<qint64> maxBytes;
    };
    QList<NamedRead> m_reads;
};

class QueueReplies {
public:
    /// Nil if the read was not sent, or failed.
    [[nodiscard]] const Reply& at(const QByteArray& name, qsizetype index = 0) const;
    /// The error, if the read failed.
    [[nodiscard]] std::optional<Error> failure(const QByteArray& name, qsizetype index = 0) const;
    /// nullopt unless the reply is an integer.
    [[nodiscard]] std::optional<qint64> count(const QByteArray& name, qsizetype index = 0) const;
    /// The size of a field that was too long to read.
    [[nodiscard]] std::optional<qint64> oversize(const QByteArray& name, qsizetype index = 0) const;

private:
    friend class QueueReader;

    QHash<ReadName, Result<Reply>> m_replies;
    QHash<ReadName, qint64> m_oversizes;
};

/// Sends a queue's polling reads. Denials and large replies are cached for a while instead of being read
/// again.
class QueueReader {
public:
    explicit QueueReader(MemberSizes& sizes) : m_sizes(sizes) {}

    /// One round trip, plus one for fields. Fails only if the server is unreachable.
    Task<QueueReplies> read(QueueReads batch);
    /// One read, whose error fails the task.
    Task<Reply> readOne(Command command);
    [[nodiscard]] MemberSizes& sizes() const { return m_sizes; }

private:
    struct CachedReply {
        Result<Reply> reply;
        QDeadlineTimer until;
    };

    Task<QList<Result<Reply>>> send(QList<Command> commands);
    [[nodiscard]] std::optional<Result<Reply>> findCached(const Command& command) const;
    void cacheReply(const Command& command, const Result<Reply>& reply);

    MemberSizes& m_sizes;
    /// Keyed by a command's name, its keys, or all its arguments.
    QHash<QList<QByteArray>, CachedReply> m_cache;
};

} // namespace scoreline::queues
