#pragma once

#include "models/limiters/kinds/quota.h"

// A quota in words, for both programs.

namespace scoreline::limiters {

/// "3 of 5", or what is known without the rule: "3", "2 tokens left".
QString usedText(const Quota& quota);
/// "now", "in 38 s", "never"; without the rule "within 2 min" or "unknown"
QString nextAllowedText(const Quota& quota);
QString timeToLiveText(const Quota& quota);
/// "in 38 s, at 14:03:11 UTC"
QString momentText(double score, const Quota& quota);

/// "The counter resets in 42 s." Empty if there is nothing to say.
QString recoveryText(const Quota& quota);

/// "fixed window", "token bucket, guessed"
QString limiterKindText(Algorithm algorithm, bool isGuess);

/// What the user should know about this limiter's counts, as sentences.
QStringList quotaNotes(const KeyFacts& facts, const Quota& quota);

} // namespace scoreline::limiters
