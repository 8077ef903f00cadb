#pragma once

#include "models/edits/change_plan.h"

namespace scoreline {

/// Plans the removal of all of one subject's requests, so that it has its whole limit again.
Task<ChangePlan> planWindowReset(Session& session, KeyFacts facts);

} // namespace scoreline
