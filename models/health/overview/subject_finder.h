#pragma once

#include "models/health/doctor/key_families.h"
#include "models/keys/catalog/key_scan.h"
#include "models/queues/discovery/queue_finder.h"

namespace scoreline::health {

/// Collects the sorted sets and the libraries' queues from the steps of one scan.
class SubjectFinder {
public:
    /// Queues in `trusted` are not tested again.
    SubjectFinder(queues::QueueReader& reader, qint64 maxKeys, const QByteArray& glob = "*",
                  const QSet<QueueAddress>& trusted = {})
        : m_queues(reader, glob, trusted), m_sortedSets(maxKeys)
    {
    }

    /// `step` must outlive the task.
    Task<Done> take(const ScanStep& step);

    [[nodiscard]] const KeyFamilies& sortedSets() const { return m_sortedSets; }
    [[nodiscard]] const queues::QueueFinder& queues() const { return m_queues; }

private:
    static constexpr int stepsPerTest = 20;

    queues::QueueFinder m_queues;
    KeyFamilies m_sortedSets;
    int m_stepsSinceTest = 0;
};

} // namespace scoreline::health
