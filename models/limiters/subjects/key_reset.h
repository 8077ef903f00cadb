#pragma once

#include "models/keys/edits/undo_journal.h"
#include "models/limiters/subjects/user_limits.h"

// Resets subjects of any kind by deleting their keys, as the libraries' own reset calls do.

namespace scoreline::limiters {

struct KeyResetPlan {
    /// "2 keys to delete."
    [[nodiscard]] QString effectText() const;

    QString summary;
    QList<KeyFacts> subjects;
    /// Those of their keys that exist at the moment.
    QList<QByteArray> keys;
    QStringList warnings;
};

struct KeyResetReport : BatchOutcome {
    qint64 keys = 0;
    /// For an undo: those whose TTL would have ended by now.
    qint64 skipped = 0;
    std::optional<qint64> undoId;
    QString text;
};

/// Only reads.
Task<KeyResetPlan> planSubjectReset(Session& session, KeyFacts subject);
/// The same for some of a user's limits.
Task<KeyResetPlan> planUnblock(Session& session, const QByteArray& id, const QList<UserLimit>& limits);
/// Copies the keys into the journal first. It fails only if nothing is known to have changed.
Task<KeyResetReport> runKeyReset(Session& session, UndoJournal& journal, KeyResetPlan plan, Force force,
                                 ProgressControl control = {});

/// The undo of a change of the kind RecordedChange::Kind::LimiterReset.
struct KeyResetUndoPlan {
    [[nodiscard]] QString text() const;

    RecordedChange change;
    qint64 keys = 0;
    qint64 expired = 0;
    QStringList warnings;
};

/// Only reads.
Task<KeyResetUndoPlan> planKeyResetUndo(Session& session, UndoJournal& journal, RecordedChange change);
Task<KeyResetReport> runKeyResetUndo(Session& session, UndoJournal& journal, KeyResetUndoPlan plan,
                                     Force force, ProgressControl control = {});

} // namespace scoreline::limiters
