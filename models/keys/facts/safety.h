#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::inline keys {

// The one gate before a write, for the window, the command line and the labs. A safety warning is a sentence
// that the user has to see before the write can be forced.

/// Whether the user has chosen to override a safety stop.
enum class Force { No, Yes };

/// Fails with a safety stop that lists the warnings, unless there are none or the write is forced.
Result<Done> stopOnWarnings(const QStringList& warnings, Force force);

/// Warns if the key seems to be read in the wrong unit.
QStringList warningsAboutUnit(const KeyFacts& facts);

/// Warns if a score for a time key looks like a time in another unit, a date's digits, or a duration.
QStringList warningsAboutScore(double score, ScoreCodec codec);

/// The warnings that apply to any write to this key.
QStringList warningsAboutWriting(const Session& session, const KeyFacts& facts);

/// True if the user only has to declare that the key has this role.
bool needsDeclaring(Role role, const KeyFacts& facts);

/// The warnings for a write that takes, prunes or deletes members as this role does. It includes
/// warningsAboutWriting(), and is empty only for a key that is known to have that role.
QStringList warningsAboutUse(Role role, const Session& session, const KeyFacts& facts);

/// The same for a sweep, where a cutoff in the past makes the user's intent clear for any key.
QStringList warningsAboutSweep(const Session& session, const KeyFacts& facts, double cutoff,
                               bool isCutoffNow);

/// The checks before a key is written to as a rate limiter or a queue.
Result<Done> checkWriteAs(Role role, const Session& session, const KeyFacts& facts, Force force);

} // namespace scoreline::inline keys
