#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/queues/records/library_lane.h"

namespace scoreline::queues {

class LibraryCode;

/// One queue with its library's description. It is a value, so a task can keep its own copy.
struct DescribedQueue {
    DescribedQueue(QueueAddress queue, const LibraryCode& libraryCode);

    [[nodiscard]] QByteArray key(const KeyTemplate& name, const QByteArray& id = {}) const
    {
        return name.key(address, id);
    }
    /// A key in the queue's namespace: `bull:emails:` and `ending`.
    [[nodiscard]] QByteArray keyEndingIn(const QByteArray& ending) const
    {
        return key(library->keyNamespace) + ending;
    }
    [[nodiscard]] QList<JobLane> shownLanes() const { return mapped(lanes, &LibraryLane::shown); }
    /// The first lane in this state, or -1.
    [[nodiscard]] qsizetype laneOf(JobState state) const;

    /// Convert between a score in the lane's own set and a time in `codec`.
    [[nodiscard]] double timeOf(qsizetype lane, double score) const;
    [[nodiscard]] double scoreOf(qsizetype lane, double time) const;

    QueueAddress address;
    const LibraryDescription* library;
    const LibraryCode* code;
    QList<LibraryLane> lanes;
    /// The unit of all its times.
    ScoreCodec codec;
    /// Only the key's name suggests that it is a queue.
    bool isGuess = false;
    /// For a queue that is known from a pattern: where a job's record is, and whether that is a whole hash.
    std::function<std::optional<RecordLocation>(const QByteArray& id)> recordOf;
    bool areRecordsHashes = false;
};

} // namespace scoreline::queues
