#include "models/limiters/window_reset.h"

#include "models/limiters/window_recognition.h"

namespace scoreline::limiters {

Task<ChangePlan> planWindowReset(Session& session, KeyFacts facts)
{
    const ScoreRange everything;
    ChangePlan plan = co_await planRangeRemoval(session, facts, everything);
    plan.summary = tr("Reset the rate window");
    if (facts.members > 0) {
        const KeyFacts known = co_await recognizeWindow(session, facts, std::nullopt);
        plan.doubts += doubtsAboutUse(Role::Window, session, known);
        plan.doubts.removeDuplicates();
    }
    co_return plan;
}

} // namespace scoreline::limiters
