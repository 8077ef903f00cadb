#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::limiters {

/// The prefix of the request ids that Scoreline generates.
inline constexpr const char* requestIdPrefix = "req:";

/// Returns the facts with the limiter role set, if no role is declared and the limiter script could have
/// written the key. `width` is the window as a score; if nullopt, it is inferred from the key's TTL. Only
/// reads, and only if the role is undecided.
Task<KeyFacts> recognizeLimiter(Session& session, KeyFacts facts, std::optional<double> width);

} // namespace scoreline::limiters
