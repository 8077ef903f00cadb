#pragma once

#include "models/queues/descriptions/library_description.h"
#include "models/queues/records/queue_reader.h"

namespace scoreline::queues {

struct Recognition {
    /// The index of the first entry of the description's `recognisedBy` that holds.
    std::optional<qsizetype> evidence;
    /// The user may not read the keys that would tell.
    bool isDenied = false;
};

/// Tests whether these queues exist. One round trip, and up to three more where members must be seen.
Task<QList<Recognition>> recogniseQueues(QueueReader& reader, QList<QueueAddress> suspects);

/// The groups of each stream. A key that is no stream, or may not be read, has none.
Task<QList<QList<QueueAddress>>> readConsumerGroups(QueueReader& reader, QList<QByteArray> streams);

} // namespace scoreline::queues
