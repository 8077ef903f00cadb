#pragma once

#include "models/indexes/reconcile/difference.h"

namespace scoreline::indexes {

struct MappingGuess {
    std::optional<RecordMapping> mapping;
    std::optional<QByteArray> scoreField;
    /// True if the bounded search saw every key, so that a whole check is cheap.
    bool sawEveryKey = false;
};

/// Tries the shapes of a sample of keys on a sample of members, and then the fields of the records found.
/// A mapping in `facts` is kept, and only the field is looked for.
Task<MappingGuess> guessMapping(Session& session, KeyFacts facts);

/// How a sample from all over the index fares under a mapping and a score field.
Task<MatchCounts> matchSample(Session& session, IndexRecords records);

/// "98 of 100 sampled have a record; 97 agree."
QString matchText(const MatchCounts& counts, bool hasScoreField);

} // namespace scoreline::indexes
