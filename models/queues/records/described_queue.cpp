#include "models/queues/records/described_queue.h"

#include <cmath>

namespace scoreline::queues {

DescribedQueue::DescribedQueue(QueueAddress queue, const LibraryCode& libraryCode)
    : address(std::move(queue)), library(&descriptionOf(address.library)), code(&libraryCode),
      lanes(mapped(library->states,
                   [this](const StateDescription& state) { return LibraryLane(state, address); }))
{
}

qsizetype DescribedQueue::laneOf(JobState state) const
{
    const auto found = std::ranges::find(lanes, state, &LibraryLane::state);
    return found != lanes.end() ? found - lanes.begin() : -1;
}

double DescribedQueue::timeOf(qsizetype lane, double score) const
{
    const ScoreCodec own = lanes[lane].shown.codec;
    if (own == codec) {
        return score;
    }
    const double time = score / (own.unitsPerSecond() / codec.unitsPerSecond());
    return own.unit() == Unit::MillisecondsWithSequence ? std::floor(time) : time;
}

double DescribedQueue::scoreOf(qsizetype lane, double time) const
{
    const ScoreCodec own = lanes[lane].shown.codec;
    return own == codec ? time : time * (own.unitsPerSecond() / codec.unitsPerSecond());
}

} // namespace scoreline::queues
