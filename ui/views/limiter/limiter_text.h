#pragma once

#include "models/limiters/kinds/quota.h"
#include "ui/views/limiter/limiter_pane.h"

namespace scoreline::views {

/// Whether this limiter throttles the subject, and until when. If that depends on a part of the rule that is
/// not known, it says what is, and asks for the rest.
PaneSummary quotaSummary(const KeyFacts& facts, const QByteArray& subject, const limiters::Quota& quota,
                         std::optional<Duration> suggestedWindow);

void addDecisionSteps(Details& details, const limiters::LimiterDecision& decision,
                      const limiters::LimiterKey& target);

/// Adds the limiter's kind and rule, the subject's stored state, and notes on them.
void addQuotaFacts(Details& details, const KeyFacts& facts, const limiters::Quota& quota);

} // namespace scoreline::views
