#pragma once

#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"

namespace scoreline::queues {

/// The undo of a change of the kind RecordedChange::Kind::Jobs.
struct JobUndoPlan {
    /// "Puts back 12 jobs. …"
    [[nodiscard]] QString text() const;

    RecordedChange change;
    qint64 jobs = 0;
    QStringList warnings;
};

struct JobUndoReport {
    [[nodiscard]] QString text() const;

    qint64 restored = 0;
    /// Their ids are in use again, or their stream entries are gone. They stay in the journal.
    qint64 skipped = 0;
    BatchOutcome ending;
};

/// Only reads.
Task<JobUndoPlan> planJobUndo(Session& session, UndoJournal& journal, RecordedChange change);
Task<JobUndoReport> runJobUndo(Session& session, UndoJournal& journal, JobUndoPlan plan, Force force,
                               ProgressControl control = {});

} // namespace scoreline::queues
