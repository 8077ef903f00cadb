#pragma once

#include "models/keys/session/read_batch.h"

namespace scoreline::queues {

/// The maximum size read of one payload or error.
inline constexpr qint64 maxShownBytes = qint64{256} * 1024;

/// Sends a queue's polling reads. Large replies are cached for a while instead of being read again.
class QueueReader {
public:
    explicit QueueReader(MemberSizes& sizes) : m_sizes(sizes) {}

    /// One round trip, plus one for fields. Fails only if the server is unreachable.
    Task<BatchReplies> read(ReadBatch batch);
    /// One read, whose error fails the task.
    Task<Reply> readOne(Command command);
    [[nodiscard]] MemberSizes& sizes() const { return m_sizes; }

private:
    struct CachedReply {
        Reply reply;
        QDeadlineTimer until;
    };

    Task<QList<Result<Reply>>> send(QList<Command> commands);

    void cacheReply(const Command& command, const Result<Reply>& reply);

    MemberSizes& m_sizes;
    /// By the command's arguments.
    QHash<QList<QByteArray>, CachedReply> m_cache;
};

} // namespace scoreline::queues
