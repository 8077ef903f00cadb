#pragma once

#include "models/indexes/retention/record_scripts.h"

namespace scoreline::indexes {

/// A member whose record is deleted only if it still matches the copy, and the outcome.
struct Deletion {
    enum class Outcome {
        Pending,      ///< Not determined, because the batch failed.
        Removed,      ///< The record and the member are both gone.
        ScoreChanged, ///< The member's score changed, or another client removed it.
        Changed,      ///< The record differs from the copy.
        Denied,       ///< The user lacks permission to delete or restore the record.
        PutBack,      ///< The score changed during the deletion, and the record was restored.
        Raced,        ///< The same, but the record could not be fully restored.
    };

    Member member;
    RecordLocation place;
    RecordCopy copy;

    Outcome outcome = Outcome::Pending;
    /// The record was deleted, and has not been put back.
    bool isDeleted = false;
    /// A write was sent, and it is not known whether it ran.
    bool isOutcomeUnknown = false;
    /// Why it was denied.
    QString unknownReason;
};

/// Deletes copied records and removes their members. A record in the index's slot takes one script. For a
/// record in another slot it checks the score, deletes the record, removes the member if the score is
/// unchanged, and otherwise restores the record.
class RecordDeleter {
public:
    RecordDeleter(Session& session, QByteArray index) : m_session(session), m_index(std::move(index)) {}

    /// Sets each deletion's outcome, even on failure.
    Task<Done> run(QList<Deletion>& batch);

private:
    using Deletions = QList<Deletion*>;

    Task<Done> deleteInOneStep(Deletions sameSlot);
    Task<Done> deleteAcrossSlots(Deletions crossSlot);
    Task<Deletions> withUnchangedScore(Deletions crossSlot);
    Task<Deletions> withUndoPermission(Deletions crossSlot);
    Task<Deletions> deleteRecords(Deletions crossSlot);
    Task<Done> removeFromIndex(Deletions gone);
    Task<Deletions> findRefreshed(Deletions crossSlot);
    Task<Done> putBack(Deletions refreshed);
    Task<QList<Result<Reply>>> send(Deletions deletions, QList<Command> commands);
    bool isRecordGone(Deletion& deletion, const Result<Reply>& reply);
    [[nodiscard]] bool isInOtherSlot(const Deletion& deletion) const;

    Session& m_session;
    QByteArray m_index;
    /// Which of the commands that restore a record are denied. Queried once.
    std::optional<QList<QByteArray>> m_deniedWrites;
    std::optional<Error> m_failure;
};

} // namespace scoreline::indexes
