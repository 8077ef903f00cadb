#pragma once

#include "models/keys/edits/change_plan.h"

namespace scoreline::limiters {

/// Plans the removal of all of one subject's requests, which restores its full limit.
Task<ChangePlan> planLimiterReset(Session& session, KeyFacts facts);

} // namespace scoreline::limiters
