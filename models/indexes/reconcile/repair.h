#pragma once

#include "models/indexes/reconcile/survey.h"
#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

/// What a repair would do. runRepair() does no more of each kind than this counts.
struct RepairPlan {
    [[nodiscard]] bool isUndoable() const { return journalBytes <= maxChangeBytes; }
    [[nodiscard]] QString undoNote() const;
    /// The ACL rules that the script needs.
    [[nodiscard]] QString rulesNeeded() const;

    IndexSurvey survey;
    /// The selected kinds that have something to repair.
    QList<DifferenceKind> kinds;
    ChangeCounts counts;
    qint64 journalBytes = 0;
    /// If there are any, the repair runs only when forced.
    QStringList warnings;
};

struct RepairReport {
    /// "12 removed from the index, 3 added, 1 score corrected."
    [[nodiscard]] QString summary() const;

    ChangeCounts counts;
    std::optional<qint64> undoId;
    BatchOutcome ending;
};

/// How the command line names a repairable kind: orphans, missing, scores.
QString repairName(DifferenceKind kind);

/// Safety warnings about adding or removing this key's members, whatever the records contain.
QStringList warningsAboutIndex(const Session& session, const KeyFacts& facts);

RepairPlan planRepair(const Session& session, const IndexSurvey& survey, const QList<DifferenceKind>& chosen);

/// Changes only the index, in atomic batches that are recorded in the journal first. Where the survey kept
/// every case of a kind, it repairs exactly those; otherwise it scans for them again.
Task<RepairReport> runRepair(Session& session, UndoJournal& journal, RepairPlan plan, Force force,
                             ProgressControl control);

} // namespace scoreline::indexes
