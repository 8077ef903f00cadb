#pragma once

#include "models/health/doctor/key_families.h"
#include "models/keys/catalog/key_scan.h"
#include "models/queues/discovery/queue_finder.h"

namespace scoreline::health {

/// Collects the sorted sets, the limiters' keys and the libraries' queues from the steps of one scan.
class SubjectFinder {
public:
    /// Queues in `trusted` are not tested again.
    SubjectFinder(queues::QueueReader& reader, qint64 maxKeys, const QByteArray& glob = "*",
                  const QSet<QueueAddress>& trusted = {});

    /// `step` must outlive the task.
    Task<Done> take(const ScanStep& step);

    [[nodiscard]] const KeyFamilies& sortedSets() const { return m_sortedSets; }
    /// Those that are named like the keys of a limiter that uses no plain sorted set.
    [[nodiscard]] const KeyFamilies& limiterKeys() const { return m_limiterKeys; }
    [[nodiscard]] const queues::QueueFinder& queues() const { return m_queues; }

private:
    static constexpr int stepsPerTest = 20;

    void noteLimiterKeys(const ScanStep& step);

    const Policy& m_policy;
    QByteArray m_glob;
    QList<QByteArray> m_limiterGlobs;
    queues::QueueFinder m_queues;
    KeyFamilies m_sortedSets;
    KeyFamilies m_limiterKeys;
    int m_stepsSinceTest = 0;
};

} // namespace scoreline::health
