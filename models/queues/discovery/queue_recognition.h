#pragma once

#include "models/queues/descriptions/library_description.h"
#include "models/queues/records/queue_reader.h"

namespace scoreline::queues {

struct Recognition {
    /// The index of the first entry of the description's `recognisedBy` that holds.
    std::optional<qsizetype> evidence;
    /// Set if the user may not read the keys that would tell.
    std::optional<Error> denial;
};

/// Tests whether these queues exist. One round trip, and up to three more where members must be seen.
Task<QList<Recognition>> recogniseQueues(QueueReader& reader, QList<QueueAddress> suspects);

/// The groups of each stream. A key that is no stream has none, and one that may not be read has an error.
Task<QList<Result<QList<QueueAddress>>>> readConsumerGroups(QueueReader& reader, QList<QByteArray> streams);

} // namespace scoreline::queues
