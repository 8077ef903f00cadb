#pragma once

#include "models/edits/change.h"
#include "models/store/database.h"

#include <QSet>

namespace scoreline {

/// Beyond this, the oldest changes are forgotten.
inline constexpr qint64 maxJournalBytes = qint64{64} * 1024 * 1024;
/// A larger change is not recorded at all.
inline constexpr qint64 maxChangeBytes = maxJournalBytes / 2;

/// What an edit of a member with a name this long counts for.
constexpr qint64 journalBytesFor(qint64 nameBytes)
{
    return nameBytes + 64;
}

/// One server's changes in the undo file. Edits are recorded before they are sent, so that a lost reply or a
/// crash leaves them undoable.
class UndoJournal {
public:
    UndoJournal(const QString& path, QString server);

    static QString defaultPath();

    /// Gives the new change's id.
    Task<qint64> begin(const RecordedChange& change);
    Task<Done> add(qint64 id, const QList<MemberEdit>& edits);
    /// For edits that are known not to have happened.
    Task<Done> withdraw(qint64 id, const QList<MemberEdit>& edits);
    Task<Done> discard(qint64 id);
    Task<Done> markUndone(qint64 id, bool wasSkipped);

    /// Newest first.
    Task<QList<RecordedChange>> changes();
    Task<QList<MemberEdit>> editsOf(qint64 id);
    /// The change's members that a later change, still in force, has touched too.
    Task<QSet<QByteArray>> overtakenIn(qint64 id);

private:
    QString m_server;
    Database m_database;
};

} // namespace scoreline
