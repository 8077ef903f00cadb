#pragma once

#include "models/keys/patterns/pattern.h"

// What some libraries pack into a member or a score, beyond what a pattern file can say.

namespace scoreline::inline keys {

/// The id by which the library names the member's record: RQ 2 lists `ID:execution`, and Hangfire `queue:ID`.
QByteArray recordIdIn(const QByteArray& member, const Pattern& pattern);

/// The sorted set that would open the queue, if this is the name of a library's list of ready or active jobs.
std::optional<QByteArray> queueSetBeside(const QByteArray& list);

struct PackedPriority {
    /// The lowest runs first.
    qint64 priority = 0;
    /// Keeps jobs of one priority in the order in which they came.
    qint64 counter = 0;
};

/// Nothing unless the score is one of BullMQ's prioritized set.
std::optional<PackedPriority> priorityIn(double score, const Pattern& pattern);

} // namespace scoreline::inline keys
