#pragma once

#include "models/keys/key_facts.h"

namespace scoreline {

/// Whether the user has agreed to go past a safety stop.
enum class Force { No, Yes };

/// A safety stop that gives all the doubts, unless there are none or the write is forced.
Result<Done> stopIfDoubtful(const QStringList& doubts, Force force);

/// What suggests that the key is read in the wrong unit.
QStringList doubtsAboutUnit(const KeyFacts& facts);

/// That a score for a key of times looks like a time in another unit.
QStringList doubtsAboutScore(double score, ScoreCodec codec);

/// What speaks against any write to this key.
QStringList doubtsAboutWriting(const Session& session, const KeyFacts& facts);

/// The checks before a key is written to as a rate window or a queue.
Result<Done> checkWriteAs(Role role, const Session& session, const KeyFacts& facts, Force force);

} // namespace scoreline
