#pragma once

#include "models/indexes/retention/record_scripts.h"

namespace scoreline::indexes {

/// A member whose record is deleted only if it is still like the copy, and what became of the two.
struct Deletion {
    enum class Outcome {
        Pending,   ///< Not settled, because the batch failed.
        Unlisted,  ///< The record is gone, and so is the member.
        Moved,     ///< The member has another score, or another client has removed it.
        Changed,   ///< The record differs from the copy.
        Forbidden, ///< The user may not touch the record, or could not put it back.
        PutBack,   ///< The score moved as the record was deleted, and the record is there again.
        Raced,     ///< The same, but the record could not be put back whole.
    };

    Member member;
    RecordPlace place;
    RecordCopy copy;

    Outcome outcome = Outcome::Pending;
    /// The record was deleted, and has not been put back.
    bool isDeleted = false;
    /// A write was sent, and it is not known whether it ran.
    bool isInDoubt = false;
    /// Why it is forbidden.
    QString obstacle;
};

/// Deletes copied records and unlists their members. In the index's slot that is one script for each. For a
/// record elsewhere it checks the score, deletes, unlists if the score is still the same, and otherwise puts
/// the record back.
class RecordDeleter {
public:
    RecordDeleter(Session& session, QByteArray index) : m_session(session), m_index(std::move(index)) {}

    /// Fills in what became of each, also if it fails.
    Task<Done> run(QList<Deletion>& batch);

private:
    using Deletions = QList<Deletion*>;

    Task<Done> deleteInOneStep(Deletions near);
    Task<Done> deleteAcrossSlots(Deletions far);
    Task<Deletions> withUnchangedScore(Deletions far);
    Task<Deletions> withWayBack(Deletions far);
    Task<Deletions> deleteRecords(Deletions far);
    Task<Done> unlist(Deletions gone);
    Task<Deletions> findRefreshed(Deletions far);
    Task<Done> putBack(Deletions refreshed);
    Task<QList<Result<Reply>>> send(Deletions deletions, QList<Command> commands);
    bool isRecordGone(Deletion& deletion, const Result<Reply>& reply);
    [[nodiscard]] bool isFar(const Deletion& deletion) const;

    Session& m_session;
    QByteArray m_index;
    /// Of the commands that put a record back. Asked once.
    std::optional<QList<QByteArray>> m_deniedWrites;
    std::optional<Error> m_failure;
};

} // namespace scoreline::indexes
