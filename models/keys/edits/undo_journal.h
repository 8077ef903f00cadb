#pragma once

#include "models/base/store/database.h"
#include "models/keys/edits/change.h"

class QBitArray;

namespace scoreline::inline keys {

class ChangeLock;
class ChangeLocks;

/// Beyond this, the oldest changes are dropped.
inline constexpr qint64 maxJournalBytes = qint64{1024} * 1024 * 1024;
/// A larger change cannot be undone.
inline constexpr qint64 maxChangeBytes = maxJournalBytes / 2;

/// The journal space that one edit is charged.
constexpr qint64 journalBytesFor(qint64 nameBytes)
{
    return nameBytes + 64;
}

struct JournalLimits {
    /// One change may take half.
    qint64 bytes = maxJournalBytes;
    /// A change is not dropped while it runs, nor for this long after its last write.
    std::chrono::minutes keptFor{10};
};

/// A change counts as running until the last copy of this is destroyed.
struct StartedChange {
    qint64 id = 0;
    std::shared_ptr<ChangeLock> lock;
};

struct NumberedEdit {
    /// From 0, in the order of the change's writes.
    qint64 number = 0;
    MemberEdit edit;
};

/// One server's changes in the undo file, which several processes may use at once. Edits are recorded before
/// they are sent, so that a lost reply or a crash leaves them undoable. RunningChange does that.
class UndoJournal {
public:
    UndoJournal(const QString& path, QString server, JournalLimits limits = {});

    static QString defaultPath();

    /// Reserves room for `bytes` of edits. It is a safety stop if there is none.
    Task<StartedChange> begin(const RecordedChange& change, qint64 bytes);
    /// Numbers the edits from `first`. `bytes` is the change's size with them; a safety stop as above.
    Task<Done> add(qint64 id, qint64 first, const QList<MemberEdit>& edits, qint64 bytes);
    /// For edits that are known not to have happened.
    Task<Done> withdraw(qint64 id, const QList<qint64>& numbers);
    /// Releases the space that was reserved beyond `bytes`.
    Task<Done> end(qint64 id, qint64 bytes);
    /// Keeps only the fact that the change was made.
    Task<Done> markNotUndoable(qint64 id);
    Task<Done> discard(qint64 id);
    Task<Done> markUndone(qint64 id, bool wasSkipped);

    /// Newest first.
    Task<QList<RecordedChange>> changes();
    Task<qint64> countEdits(qint64 id);
    /// One batch of the change's edits below this number, last first. Empty when there are no more.
    Task<QList<NumberedEdit>> editsOf(qint64 id, qint64 below = std::numeric_limits<qint64>::max());
    /// One bit per edit number: set if one of the other changes also touched that edit's member.
    Task<QBitArray> editsSharedWith(qint64 id, const QList<qint64>& others);

private:
    QString m_server;
    JournalLimits m_limits;
    /// Used only on the database's thread.
    std::shared_ptr<ChangeLocks> m_locks;
    Database m_database;
};

} // namespace scoreline::inline keys
