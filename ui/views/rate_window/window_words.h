#pragma once

#include "ui/views/rate_window/window_pane.h"

namespace scoreline::views {

/// Whether the subject is throttled, and until when.
PaneAnswer usageAnswer(const limiters::RuledKey& target, const QByteArray& subject,
                       const limiters::WindowUsage& usage);

/// The question for a key whose rule is not known.
PaneAnswer ruleQuestion(ScoreCodec codec, std::optional<Duration> suggestedWindow);

void addDecisionSteps(Details& details, const limiters::WindowDecision& decision,
                      const limiters::RuledKey& target);

/// The TTL, what lies outside the window, and what follows from the key's limiter.
void addWindowFacts(Details& details, const limiters::WindowStatus& status, const limiters::RuledKey& target);

} // namespace scoreline::views
