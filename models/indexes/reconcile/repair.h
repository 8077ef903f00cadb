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
    /// Those that were chosen and have something to repair.
    QList<DifferenceKind> kinds;
    ChangeCounts counts;
    qint64 journalBytes = 0;
    /// Signs of a mistake. While there are any, the repair runs only if forced.
    QStringList doubts;
};

struct RepairReport {
    /// "12 unlisted, 3 added, 1 score corrected."
    [[nodiscard]] QString summary() const;

    ChangeCounts counts;
    std::optional<qint64> undoId;
    Ending ending;
};

/// How the command line names a repairable kind: orphans, missing, scores.
QString repairName(DifferenceKind kind);

/// What speaks against adding members to this key or taking them out, whatever the records say.
QStringList doubtsAboutIndex(const Session& session, const KeyFacts& facts);

RepairPlan planRepair(const Session& session, const IndexSurvey& survey, const QList<DifferenceKind>& chosen);

/// Changes only the index, in atomic batches that are recorded in the journal first. Where the survey kept
/// every case of a kind, it repairs exactly those; otherwise it looks for them again.
Task<RepairReport> runRepair(Session& session, UndoJournal& journal, RepairPlan plan, Force force,
                             Steering steering);

} // namespace scoreline::indexes
