#pragma once

#include "models/keys/edits/change_plan.h"

namespace scoreline::limiters {

/// Plans the removal of all of one subject's requests, so that it has its whole limit again.
Task<ChangePlan> planWindowReset(Session& session, KeyFacts facts);

} // namespace scoreline::limiters
