#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::inline keys {

// The one gate before a write, for the window, the command line and the labs. A doubt is a sentence that the
// user has to see before the write can be forced.

/// Whether the user has agreed to go past a safety stop.
enum class Force { No, Yes };

/// A safety stop that gives all the doubts, unless there are none or the write is forced.
Result<Done> stopIfDoubtful(const QStringList& doubts, Force force);

/// What suggests that the key is read in the wrong unit.
QStringList doubtsAboutUnit(const KeyFacts& facts);

/// That a score for a key of times looks like a time in another unit, a date's digits, or a duration.
QStringList doubtsAboutScore(double score, ScoreCodec codec);

/// What speaks against any write to this key.
QStringList doubtsAboutWriting(const Session& session, const KeyFacts& facts);

/// True if nothing is missing but the user's word that the key has this role.
bool needsDeclaring(Role role, const KeyFacts& facts);

/// What speaks against a write that takes, prunes or deletes members as this role does. It includes
/// doubtsAboutWriting(), and is empty only for a key that is known to be for that use.
QStringList doubtsAboutUse(Role role, const Session& session, const KeyFacts& facts);

/// The same for a sweep, where a cutoff in the past says what the user wants of any key.
QStringList doubtsAboutSweep(const Session& session, const KeyFacts& facts, double cutoff, bool isCutoffNow);

/// The checks before a key is written to as a rate window or a queue.
Result<Done> checkWriteAs(Role role, const Session& session, const KeyFacts& facts, Force force);

} // namespace scoreline::inline keys
