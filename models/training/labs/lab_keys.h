#pragma once

#include "models/keys/session/session.h"
#include "models/training/labs/lab.h"

namespace scoreline::training {

/// The keys of any type that match a glob and are in the session's scope, sorted. Fails above 100,000.
Task<ByteStrings> findKeysMatching(Session& session, ByteStrings globs);
/// Sends one command per key, so that the keys may be in different slots.
Task<Done> unlinkKeys(Session& session, ByteStrings keys);

} // namespace scoreline::training
