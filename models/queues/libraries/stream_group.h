#pragma once

#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

inline constexpr const char* streamsLibrary = "streams";
enum StreamLane { UndeliveredEntries, PendingEntries };

/// The time in an entry's id, in milliseconds.
std::optional<double> timeOfEntry(const QByteArray& id);
/// From a row of XPENDING. `now` is in milliseconds.
Job pendingJobOf(const Reply& row, double now);
/// From a row of XRANGE.
Job undeliveredJobOf(const Reply& entry);
/// The group's row in the reply of XINFO GROUPS.
Result<Reply> groupIn(const Reply& groups, const QueueAddress& address);

} // namespace scoreline::queues
