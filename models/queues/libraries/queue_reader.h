#pragma once

#include "models/keys/session/member_sizes.h"

#include <QHash>

namespace scoreline::queues {

/// The most that is read of one payload or error.
inline constexpr qint64 mostShownBytes = qint64{256} * 1024;

/// Names a read. The index tells apart the same read for several jobs.
using QuestionName = std::pair<QByteArray, qsizetype>;

/// Reads that are sent together.
class Questions {
public:
    void ask(const QByteArray& name, Command command, qsizetype index = 0);
    /// A hash's field cannot be read in part, so it is measured first, and left unread if it is too long.
    void askField(const QByteArray& name, const RecordPlace& place, qsizetype index = 0,
                  qint64 mostBytes = mostShownBytes);

private:
    friend class QueueReader;

    struct Question {
        QuestionName name;
        Command command;
        std::optional<qint64> mostBytes;
    };
    QList<Question> m_questions;
};

class Answers {
public:
    /// Nil if it was not asked, or not answered.
    [[nodiscard]] const Reply& at(const QByteArray& name, qsizetype index = 0) const;
    /// Why it was not answered.
    [[nodiscard]] std::optional<Error> failure(const QByteArray& name, qsizetype index = 0) const;
    /// Nothing unless the answer is an integer.
    [[nodiscard]] std::optional<qint64> count(const QByteArray& name, qsizetype index = 0) const;
    /// The size of a field that was too long to read.
    [[nodiscard]] std::optional<qint64> oversize(const QByteArray& name, qsizetype index = 0) const;

private:
    friend class QueueReader;

    QHash<QuestionName, Result<Reply>> m_replies;
    QHash<QuestionName, qint64> m_oversizes;
};

/// Sends a queue's repeated reads. For a while it repeats neither one that was denied nor one that was heavy.
class QueueReader {
public:
    explicit QueueReader(MemberSizes& sizes) : m_sizes(sizes) {}

    /// One round trip, and a second for fields. It fails only if the server cannot answer at all.
    Task<Answers> read(Questions questions);
    /// One read, whose error fails the task.
    Task<Reply> readOne(Command command);
    [[nodiscard]] MemberSizes& sizes() const { return m_sizes; }

private:
    struct Kept {
        Result<Reply> reply;
        QDeadlineTimer until;
    };

    Task<QList<Result<Reply>>> send(QList<Command> commands);
    [[nodiscard]] std::optional<Result<Reply>> recall(const Command& command) const;
    void keep(const Command& command, const Result<Reply>& reply);

    MemberSizes& m_sizes;
    /// By the command's name, by its key, or by all its arguments.
    QHash<QList<QByteArray>, Kept> m_kept;
};

} // namespace scoreline::queues
