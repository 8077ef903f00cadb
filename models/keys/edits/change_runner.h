#pragma once

#include "models/keys/edits/change_plan.h"

namespace scoreline::inline keys {

/// Carries out a plan in atomic batches, each recorded in the journal first. A member that is no longer as
/// the plan saw it is skipped; for an all-or-nothing plan that is a Conflict. The task fails only if nothing
/// is known to have changed. What it wrote and is gone at its end is an interruption.
Task<ChangeReport> runChange(Session& session, UndoJournal& journal, ChangePlan plan, Force force,
                             Steering steering = {});

} // namespace scoreline::inline keys
