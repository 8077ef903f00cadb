#pragma once

#include "models/keys/session/member_sizes.h"

#include <QHash>

namespace scoreline::inline keys {

/// Names a read. The index tells apart the same read for different keys or jobs.
using ReadName = std::pair<QByteArray, qsizetype>;

class BatchReplies {
public:
    /// Nil if the read was not sent, or failed.
    [[nodiscard]] const Reply& at(const QByteArray& name, qsizetype index = 0) const;
    /// The error, if the read failed.
    [[nodiscard]] std::optional<Error> failure(const QByteArray& name, qsizetype index = 0) const;
    /// nullopt unless the reply is an integer.
    [[nodiscard]] std::optional<qint64> count(const QByteArray& name, qsizetype index = 0) const;
    /// The size of a field that was too long to read.
    [[nodiscard]] std::optional<qint64> oversize(const QByteArray& name, qsizetype index = 0) const;
    /// Fails with the error of the first named read that failed.
    [[nodiscard]] Result<Done> checkAll() const
    {
        return m_firstError ? Result<Done>(fail(*m_firstError)) : Done{};
    }

private:
    friend class ReadBatch;

    QHash<ReadName, Result<Reply>> m_replies;
    QHash<ReadName, qint64> m_oversizes;
    std::optional<Error> m_firstError;
};

/// Reads that are sent in one round trip. Each reply is found by its name, or goes to a variable that must
/// outlive the batch.
class ReadBatch {
public:
    using Sender = std::function<Task<QList<Result<Reply>>>(QList<Command>)>;
    using Receiver = std::function<void(const Result<Reply>&)>;

    void request(const QByteArray& name, Command command, qsizetype index = 0);
    /// A hash field cannot be read in part, so its length is read first. It takes a second round trip, unless
    /// it is too long.
    void requestField(const QByteArray& name, const QByteArray& hash, const QByteArray& field,
                      qint64 maxBytes, qsizetype index = 0);

    void request(Command command, Receiver receive);
    void requestInto(Command command, Result<Reply>& place)
    {
        request(std::move(command), [&place](const Result<Reply>& reply) { place = reply; });
    }
    /// Calls `take` with the value of `place` and the reply. The first error replaces that value.
    template <typename T, typename Take>
    void requestInto(Command command, Result<T>& place, Take take)
    {
        request(std::move(command), [&place, take](const Result<Reply>& reply) {
            if (place && reply) {
                take(*place, *reply);
            } else if (place) {
                place = fail(reply.error());
            }
        });
    }

    [[nodiscard]] bool isEmpty() const { return m_commands.isEmpty(); }

    /// Both empty the batch, which must outlive the task.
    Task<BatchReplies> send(MemberSizes& sizes);
    Task<BatchReplies> send(Sender sender);

private:
    struct Destination {
        ReadName name;
        std::optional<qint64> maxFieldBytes;
        Receiver receive;
    };

    QList<Command> m_commands;
    QList<Destination> m_destinations;
};

} // namespace scoreline::inline keys
