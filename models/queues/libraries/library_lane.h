#pragma once

#include "models/keys/patterns/pattern.h"
#include "models/queues/jobs/job.h"
#include "models/queues/libraries/backing_key.h"

namespace scoreline::queues {

/// A lane, and where the library keeps its jobs. Its title is the library's own name for that state, and is
/// not translated.
struct LibraryLane {
    /// A sorted set of times.
    static LibraryLane timed(const QString& title, JobState state, Meaning meaning, const QByteArray& key,
                             Unit unit);
    static LibraryLane listed(const QString& title, JobState state, QList<BackingKey> backingKeys);
    /// Jobs that a worker can take immediately.
    static LibraryLane ready(const QString& title, QList<BackingKey> backingKeys);
    /// Jobs that wait for other jobs.
    static LibraryLane blocked(const QString& title, const QByteArray& sortedSet);

    /// Marks a lane whose members are not always job ids, so that finding a job needs a search.
    [[nodiscard]] LibraryLane searched() const;

    JobLane shown;
    QList<BackingKey> backingKeys;
    /// What the scores mean, in a lane that has a key.
    std::optional<Meaning> meaning;
    bool isReady = false;
    bool isSearched = false;
    /// Why some of its backing keys are unknown.
    std::optional<Error> failure;
};

} // namespace scoreline::queues
