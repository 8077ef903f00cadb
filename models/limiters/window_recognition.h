#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::limiters {

/// How the ids start that Scoreline makes up for requests.
inline constexpr const char* requestIdPrefix = "req:";

/// The facts, with the role of a rate window if nobody has declared it and the limiter itself could have
/// written the key. `width` is the window as a score; without it, the key's TTL has to tell. It only reads,
/// and only where the role is open.
Task<KeyFacts> recognizeWindow(Session& session, KeyFacts facts, std::optional<double> width);

} // namespace scoreline::limiters
