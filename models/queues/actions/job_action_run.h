#pragma once

#include "models/keys/edits/undo_journal.h"
#include "models/queues/actions/job_action_plan.h"

namespace scoreline::queues {

struct JobActionReport {
    /// "Retried 1,408 jobs. 2 skipped, each because it has changed since it was read."
    [[nodiscard]] QString text() const;

    JobAction action = JobAction::Retry;
    JobActionCounts counts;
    /// Of the first job that changed.
    QByteArray firstId;
    QStringList commands;
    std::optional<qint64> undoId;
    BatchOutcome ending;
};

/// Plans each batch again from what is stored then. A job that has changed since it was found is skipped, so
/// it is safe to run a plan twice.
Task<JobActionReport> runJobAction(Session& session, UndoJournal& journal, JobActionPlan plan, Force force,
                                   ProgressControl control = {});

} // namespace scoreline::queues
