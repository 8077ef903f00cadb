#include "models/limiters/subjects/limiter_reset.h"

#include "models/limiters/sliding_log/limiter_recognition.h"

namespace scoreline::limiters {

Task<ChangePlan> planLimiterReset(Session& session, KeyFacts facts)
{
    const ScoreRange everything;
    ChangePlan plan = co_await planRangeRemoval(session, facts, everything);
    plan.summary = tr("Reset the rate window");
    if (facts.members > 0) {
        const KeyFacts known = co_await recognizeLimiter(session, facts, std::nullopt);
        plan.warnings += warningsAboutUse(Role::Window, session, known);
        plan.warnings.removeDuplicates();
    }
    co_return plan;
}

} // namespace scoreline::limiters
