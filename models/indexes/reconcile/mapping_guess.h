#pragma once

#include "models/indexes/reconcile/difference.h"

namespace scoreline::indexes {

struct MappingGuess {
    std::optional<RecordMapping> mapping;
    std::optional<QByteArray> scoreField;
    /// True if the bounded scan covered every key, so a full check is cheap.
    bool sawEveryKey = false;
};

/// Derives patterns from sampled keys, tries them on sampled members, and then tries the records' fields.
/// If `facts` has a mapping, only the score field is guessed.
Task<MappingGuess> guessMapping(Session& session, KeyFacts facts);

/// Checks a mapping and a score field against a sample from across the index.
Task<MatchCounts> matchSample(Session& session, IndexRecords records);

/// "98 of 100 sampled have a record; 97 scores match."
QString matchText(const MatchCounts& counts, bool hasScoreField);

} // namespace scoreline::indexes
