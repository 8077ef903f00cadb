#include "models/health/overview/subject_finder.h"

namespace scoreline::health {

Task<Done> SubjectFinder::take(const ScanStep& step)
{
    for (const FoundKey& found : step.sortedSets) {
        m_sortedSets.add(found.key);
    }
    for (const Reply& key : step.allKeys.items) {
        m_queues.noteKey(key.bytes);
    }
    for (const Reply& stream : step.streams.items) {
        m_queues.noteStream(stream.bytes);
    }
    // Each test costs round trips, so the suspects of several steps are tested together.
    if (m_queues.hasSuspects() && (step.isFirst || step.isLast || ++m_stepsSinceTest >= stepsPerTest)) {
        m_stepsSinceTest = 0;
        co_await m_queues.confirm();
    }
    co_return Done{};
}

} // namespace scoreline::health
