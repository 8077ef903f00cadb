#pragma once

#include "ui/views/limiter/limiter_pane.h"

namespace scoreline::views {

/// Whether the subject is throttled, and until when.
PaneSummary usageSummary(const limiters::LimiterKey& target, const QByteArray& subject,
                         const limiters::LimiterUsage& usage);

/// The question for a key whose rule is not known.
PaneSummary ruleQuestion(ScoreCodec codec, std::optional<Duration> suggestedWindow);

void addDecisionSteps(Details& details, const limiters::LimiterDecision& decision,
                      const limiters::LimiterKey& target);

/// Adds the TTL, the requests outside the window, and notes on the key's limiter.
void addLimiterFacts(Details& details, const limiters::LimiterStatus& status,
                     const limiters::LimiterKey& target);

} // namespace scoreline::views
