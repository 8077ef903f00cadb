#pragma once

#include "models/base/async/task_slot.h"
#include "models/keys/patterns/queue_address.h"
#include "models/keys/session/read_batch.h"
#include "models/keys/session/session.h"

#include <any>

namespace scoreline::queues {

/// The maximum size read of one payload or error.
inline constexpr qint64 maxShownBytes = qint64{256} * 1024;
/// A field that may hold the payload is read for a row only if it is this small.
inline constexpr qint64 maxRowBytes = qint64{16} * 1024;

/// Sends the polling reads of any number of queues, and holds what they know about each other. Large replies
/// are cached for a while instead of being read again.
class QueueReader {
public:
    explicit QueueReader(Session& session) : m_session(session) {}

    /// One round trip, plus one for fields, and one for keys whose members have not been measured lately.
    /// Fails only if the server is unreachable.
    Task<BatchReplies> read(ReadBatch batch);
    /// The same without measuring, for members that are ids or have been measured.
    Task<BatchReplies> readUnmeasured(ReadBatch batch);
    /// One read, whose error fails the task.
    Task<Reply> readOne(Command command);

    /// Callers that overlap and give the same name get the result of one task, which must not refer to them.
    template <typename T>
    Task<T> readOnce(QByteArray name, std::function<Task<T>()> start)
    {
        const Origin origin = co_await currentOrigin();
        const Completion<std::any> answered;
        const bool isFirst = !m_sharedReads.contains(name);
        const std::shared_ptr<SharedRead> shared =
            isFirst ? std::make_shared<SharedRead>() : m_sharedReads[name];
        shared->waiting.append(answered);
        if (isFirst) {
            m_sharedReads.insert(name, shared);
            shared->slot.start(
                start(),
                [this, name](const Result<T>& result) {
                    finishSharedRead(name, result.map([](const T& value) { return std::any(value); }));
                },
                origin);
        }
        const Result<std::any> answer = co_await answered;
        co_return answer.map([](const std::any& value) { return std::any_cast<T>(value); });
    }

    [[nodiscard]] Session& session() const { return m_session; }
    [[nodiscard]] MemberSizes& sizes() const { return m_session.sizes; }
    /// In milliseconds. Locks and heartbeats follow it even when the clock is manual.
    [[nodiscard]] double realNow() const;

    /// Call it with all the queues that a scan has found.
    void setKnownQueues(const QList<QueueAddress>& queues);
    /// Empty if they are not known.
    [[nodiscard]] QList<QByteArray> queuesOf(const QueueAddress& installation) const
    {
        return m_knownQueues.value(installation);
    }

    /// The queues that had an active job at their last read.
    QSet<QueueAddress> busyQueues;
    /// The prefixes of Horizon's keys that a scan has found.
    QList<QByteArray> horizonPrefixes;

private:
    struct CachedReply {
        Reply reply;
        QDeadlineTimer until;
    };
    struct SharedRead {
        TaskSlot slot;
        QList<Completion<std::any>> waiting;
    };

    Task<QList<Result<Reply>>> send(bool measures, QList<Command> commands);
    void cacheReply(const Command& command, const Result<Reply>& reply);
    void finishSharedRead(const QByteArray& name, const Result<std::any>& result);

    Session& m_session;
    QHash<QueueAddress, QList<QByteArray>> m_knownQueues;
    /// By the command's arguments.
    QHash<QList<QByteArray>, CachedReply> m_cache;
    QHash<QByteArray, std::shared_ptr<SharedRead>> m_sharedReads;
};

} // namespace scoreline::queues
