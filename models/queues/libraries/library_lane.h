#pragma once

#include "models/keys/patterns/pattern.h"
#include "models/queues/jobs/job.h"
#include "models/queues/libraries/shelf.h"

namespace scoreline::queues {

/// A lane, and where the library keeps its jobs.
struct LibraryLane {
    /// A sorted set of times.
    static LibraryLane timed(JobState state, Meaning meaning, const QByteArray& key, Unit unit);
    static LibraryLane listed(JobState state, QList<Shelf> shelves);
    /// Jobs that a worker can take at once.
    static LibraryLane ready(QList<Shelf> shelves);
    /// Jobs that wait for other jobs.
    static LibraryLane blocked(const QByteArray& sortedSet);

    [[nodiscard]] LibraryLane titled(const QString& title) const;
    /// Its members are not always the jobs' ids.
    [[nodiscard]] LibraryLane searched() const;

    JobLane shown;
    QList<Shelf> shelves;
    /// Of the scores, in a lane that has a key.
    std::optional<Meaning> meaning;
    bool isReady = false;
    bool isSearched = false;
    /// Why some of its shelves are not known.
    std::optional<Error> failure;
};

} // namespace scoreline::queues
