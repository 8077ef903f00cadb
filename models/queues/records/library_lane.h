#pragma once

#include "models/queues/records/backing_key.h"

namespace scoreline::queues {

/// One of a library's states, with the keys that it has in one queue. Its title is the library's own name
/// for it, and is not translated.
struct LibraryLane : StateDescription {
    LibraryLane(const StateDescription& description, const QueueAddress& queue);

    /// Sets the keys of a lane that has some for each worker, or for each queue of an installation.
    void setNames(const QueueAddress& queue, const Result<QList<QByteArray>>& names);

    [[nodiscard]] bool isPerWorker() const { return keys.first().name.hasId(); }
    /// All queues of the installation have their jobs in it.
    [[nodiscard]] bool isShared() const { return !keys.first().name.hasQueue(); }
    [[nodiscard]] bool holdsWholeJobs() const { return record.kind == RecordDescription::Kind::Member; }

    JobLane shown;
    QList<BackingKey> backingKeys;
    /// Why its backing keys are unknown.
    std::optional<Error> failure;
};

} // namespace scoreline::queues
