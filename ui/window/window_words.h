#pragma once

#include "ui/window/window_pane.h"

namespace scoreline {

/// Whether the subject is throttled, and until when.
PaneAnswer usageAnswer(const RuledKey& target, const QByteArray& subject, const WindowUsage& usage);

/// The question for a key whose rule is not known.
PaneAnswer ruleQuestion(ScoreCodec codec, std::optional<Duration> suggestedWindow);

void addDecisionSteps(Details& details, const WindowDecision& decision, const RuledKey& target);

/// The TTL, what lies outside the window, and what follows from the key's limiter.
void addWindowFacts(Details& details, const WindowStatus& status, const RuledKey& target);

} // namespace scoreline
