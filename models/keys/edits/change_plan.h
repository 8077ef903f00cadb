#pragma once

#include "models/keys/edits/edit_batches.h"
#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"

namespace scoreline::inline keys {

inline constexpr qsizetype editBatchSize = 500;

/// What a change would do. Making a plan only reads; runChange() does no more than the plan says.
struct ChangePlan {
    [[nodiscard]] bool isUndoable() const { return !undoes && journalBytes <= maxChangeBytes; }
    /// "3 to add, 1 to remove."
    [[nodiscard]] QString effectText() const;
    /// What the preview must say about undo.
    [[nodiscard]] QString undoNote() const;

    /// Counts the edits, and keeps those that change something.
    void add(const QList<MemberEdit>& more);
    /// The same for a plan of any size, one batch at a time.
    Task<Done> addBatch(QList<MemberEdit> batch);

    QByteArray key;
    RecordedChange::Kind kind = RecordedChange::Kind::Separate;
    /// "Remove 12 members"
    QString summary;
    ChangeCounts counts;
    /// With the scores that the plan saw. Only the first few for a large range, an import or an undo.
    QList<MemberEdit> edits;
    /// All the edits of an import or an undo.
    EditBatches batches;
    /// For a large range: removes the members in it, up to `counts.removed` of them.
    std::optional<ScoreRange> removedRange;
    /// The key's expiry as the plan saw it, and as the change sets it; by this machine's clock.
    std::optional<Instant> expiryBefore;
    std::optional<Instant> expiryAfter;
    qint64 journalBytes = 0;
    QStringList warnings;
    /// The change that this one undoes.
    std::optional<qint64> undoes;
};

/// When the key expires, by this machine's clock, or nullopt if it has no TTL. A missing key is a Conflict.
Task<std::optional<Instant>> readExpiry(Session& session, QByteArray key);

/// Fills in each edit's `before` from the server.
Task<QList<MemberEdit>> withCurrentScores(Session& session, QByteArray key, QList<MemberEdit> edits);

/// The error for an edit whose member does not have the expected score.
Failure conflictError(const MemberEdit& edit);

/// A score as the user typed it: a time, `now-5m` or a number.
struct TypedScore {
    static Result<TypedScore> read(const QString& text, const Clock& clock, const KeyFacts& facts);

    double score = 0;
    /// Warnings that Redis cannot store the number exactly, or that it looks like another unit.
    QStringList warnings;
};

/// Adds, rescores or renames one member, all or nothing. `seen` is the member as the user last saw it, and
/// nullopt for a new one; it is a conflict if it has changed since, or if the new name is taken.
Task<ChangePlan> planMemberEdit(Session& session, KeyFacts facts, std::optional<Member> seen, QByteArray name,
                                TypedScore score);
/// It is a conflict if the member's score is no longer the one seen.
Task<ChangePlan> planMemberRemoval(Session& session, KeyFacts facts, Member seen);
/// nullopt removes the TTL. A TTL that would soon delete a long-lived key causes a safety stop.
Task<ChangePlan> planExpiry(Session& session, KeyFacts facts, std::optional<Duration> timeToLive);
Task<ChangePlan> planRemoval(Session& session, KeyFacts facts, QList<QByteArray> names);
Task<ChangePlan> planRangeRemoval(Session& session, KeyFacts facts, ScoreRange range);
/// `members` have their new scores in `after`. No name may come twice.
Task<ChangePlan> planImport(Session& session, KeyFacts facts, EditBatches members);
/// The latest change that is not undone, unless an id is given. Members that have changed since are skipped.
/// Fails while that change is running, or if it cannot be undone.
Task<ChangePlan> planUndo(Session& session, UndoJournal& journal, std::optional<qint64> id);
/// The change that planUndo() would take. One of the kind Jobs has an undo of its own.
Task<RecordedChange> findChangeToUndo(UndoJournal& journal, std::optional<qint64> id);
/// Warns if the change was made on another server.
Task<QStringList> warningsAboutServer(Session& session, RecordedChange change);

} // namespace scoreline::inline keys
