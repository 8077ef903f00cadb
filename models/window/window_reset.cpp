#include "models/window/window_reset.h"

#include "models/core/bytes.h"

namespace scoreline {

Task<ChangePlan> planWindowReset(Session& session, KeyFacts facts)
{
    const ScoreRange everything;
    ChangePlan plan = co_await planRangeRemoval(session, facts, everything);
    plan.summary = tr("Reset the rate window");
    if (facts.members > 0 && facts.role && facts.role != Role::Window) {
        plan.doubts.append((facts.roleIsGuess ? tr("By its name, %1 is \"%2\", and a reset would empty it.")
                                              : tr("%1 is known as \"%2\", and a reset would empty it."))
                               .arg(previewText(facts.key), roleWords(*facts.role)));
    }
    co_return plan;
}

} // namespace scoreline
