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
    /// What the preview must say about the way back.
    [[nodiscard]] QString undoNote() const;

    /// Counts the edits, and takes those that change something.
    void add(const QList<MemberEdit>& more);
    /// The same for a plan of any size, one batch at a time.
    Task<Done> addBatch(QList<MemberEdit> batch);

    QByteArray key;
    RecordedChange::Kind kind = RecordedChange::Kind::Separate;
    /// "Remove 12 members"
    QString summary;
    ChangeCounts counts;
    /// With each member's score as the plan saw it. For a large range, an import or an undo, only the first
    /// few.
    QList<MemberEdit> edits;
    /// All the edits of an import or an undo.
    EditBatches batches;
    /// For a large range: removes the members in it, up to `counts.removed` of them.
    std::optional<ScoreRange> removedRange;
    /// The key's expiry as the plan saw it, and as the change sets it; by this machine's clock.
    std::optional<Instant> expiryBefore;
    std::optional<Instant> expiryAfter;
    qint64 journalBytes = 0;
    QStringList doubts;
    /// The change that this one takes back.
    std::optional<qint64> undoes;
};

/// When the key expires, by this machine's clock; nothing if it has no TTL. A key that does not exist is a
/// Conflict.
Task<std::optional<Instant>> readExpiry(Session& session, QByteArray key);

/// Fills in each edit's `before` from the server.
Task<QList<MemberEdit>> withPresentScores(Session& session, QByteArray key, QList<MemberEdit> edits);

/// The error for an edit whose member is not as it expects.
Failure conflictOver(const MemberEdit& edit);

/// A score as the user typed it: a time, `now-5m` or a number.
struct TypedScore {
    static Result<TypedScore> read(const QString& text, const Clock& clock, const KeyFacts& facts);

    double score = 0;
    /// That Redis cannot hold the number exactly, or that it looks like another unit.
    QStringList doubts;
};

/// Adds, rescores or renames one member, all or nothing. `seen` is the member as the user last saw it, and
/// nothing for a new one; it is a conflict if it has changed since, or if the new name is taken.
Task<ChangePlan> planMemberEdit(Session& session, KeyFacts facts, std::optional<Member> seen, QByteArray name,
                                TypedScore score);
/// It is a conflict if the member's score is no longer the one seen.
Task<ChangePlan> planMemberRemoval(Session& session, KeyFacts facts, Member seen);
/// Nothing removes the TTL. One that would soon delete a key that was to last is a safety stop.
Task<ChangePlan> planExpiry(Session& session, KeyFacts facts, std::optional<Duration> timeToLive);
Task<ChangePlan> planRemoval(Session& session, KeyFacts facts, QList<QByteArray> names);
Task<ChangePlan> planRangeRemoval(Session& session, KeyFacts facts, ScoreRange range);
/// `members` have their new scores in `after`. No name may come twice.
Task<ChangePlan> planImport(Session& session, KeyFacts facts, EditBatches members);
/// The latest change that is not undone, unless an id is given. Members that have changed since are skipped.
/// It is refused while that change runs, and if the change cannot be undone.
Task<ChangePlan> planUndo(Session& session, UndoJournal& journal, std::optional<qint64> id);

} // namespace scoreline::inline keys
