#pragma once

#include "models/keys/session/session.h"
#include "models/training/labs/lab.h"

namespace scoreline::training {

/// The keys of any type that match a glob and lie in the session's scope, sorted. Fails past 100,000.
Task<Words> findKeysMatching(Session& session, Words globs);
/// One command for each key, so that they may lie in any slots.
Task<Done> unlinkKeys(Session& session, Words keys);

} // namespace scoreline::training
