#pragma once

#include "models/keys/patterns/pattern.h"

// Library-specific member and score formats that a pattern file cannot express.

namespace scoreline::inline keys {

/// The id of the member's record. RQ 2 members are `ID:execution`, and Hangfire's are `queue:ID`.
QByteArray recordIdIn(const QByteArray& member, const Pattern& pattern);

struct PackedPriority {
    /// The lowest runs first.
    qint64 priority = 0;
    /// Keeps jobs of equal priority in arrival order.
    qint64 counter = 0;
};

/// nullopt unless the score is from BullMQ's prioritized set.
std::optional<PackedPriority> priorityIn(double score, const Pattern& pattern);

} // namespace scoreline::inline keys
