#pragma once

#include "models/keys/edits/change_plan.h"

namespace scoreline::inline keys {

/// Carries out a plan in atomic batches, each recorded in the journal first. A member that is no longer as
/// the plan saw it is skipped; for an all-or-nothing plan that is a Conflict. The task fails only if nothing
/// is known to have changed. Written members that are missing at the end are reported as an interruption.
Task<ChangeReport> runChange(Session& session, UndoJournal& journal, ChangePlan plan, Force force,
                             ProgressControl control = {});

} // namespace scoreline::inline keys
