#pragma once

#include "models/edits/change_plan.h"

#include <stop_token>

namespace scoreline {

using ChangeProgress = std::function<void(qint64 done, qint64 total)>;

/// Carries out a plan in atomic batches, each recorded in the journal first. A member that is no longer as
/// the plan saw it is skipped; for an all-or-nothing plan that is a Conflict. The task fails only if nothing
/// is known to have changed.
Task<ChangeReport> runChange(Session& session, UndoJournal& journal, ChangePlan plan, Force force,
                             Steering steering = {});
/// The same, for a caller that has only a bar and a Stop button.
Task<ChangeReport> runChange(Session& session, UndoJournal& journal, ChangePlan plan, Force force,
                             std::stop_token stop, ChangeProgress onProgress = {});

} // namespace scoreline
