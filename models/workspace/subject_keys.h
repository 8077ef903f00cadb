#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/traces/file/key_choice.h"

namespace scoreline::workspace {

/// Adds every key of the queue or the limiter that this key belongs to. Any other key is added alone, with
/// its records. Sends no commands.
void addSubject(traces::KeyChoice& choice, const Session& session, const KeyFacts& facts);

/// Adds only this key, with its records unless it is a queue's.
void addKeyAlone(traces::KeyChoice& choice, const Session& session, const KeyFacts& facts);

} // namespace scoreline::workspace
