#pragma once

#include "models/queues/common/queue_trend.h"
#include "models/queues/status/lane_reading.h"

#include <QElapsedTimer>

namespace scoreline::queues {

/// Reads the status of one described queue, and remembers what only a later read can confirm.
class StatusReader {
public:
    /// `trend` must outlive it.
    StatusReader(std::shared_ptr<QueueReader> reader, DescribedQueue queue, QueueTrend& trend);

    Task<QueueStatus> read();

private:
    Task<Done> readQueueNames();
    Task<Done> readLanes(QueueEvidence& evidence, bool withSamples);
    Task<Done> readLibraryProblems(QueueEvidence& evidence);
    Task<Done> readOutcomes(double now);
    Task<Done> countFinished(QueueEvidence& evidence);
    void addFinishedWithoutTimes(QueueEvidence& evidence);
    void compareWithEarlierReads(QueueEvidence& evidence);

    std::shared_ptr<QueueReader> m_reader;
    DescribedQueue m_queue;
    QueueTrend& m_trend;
    bool m_hasQueueNames = false;

    /// Samples cost more than counts, so they are read less often.
    QList<LaneReading> m_sampled;
    /// By lane.
    QList<std::shared_ptr<LargeJobsReading>> m_largeJobs;
    QList<QueueProblem> m_libraryProblems;
    std::optional<Error> m_libraryFailure;
    RecentOutcomes m_outcomes;
    std::optional<Error> m_logFailure;
    QDeadlineTimer m_nextSample;
    int m_readsSinceSample = 0;

    std::optional<QByteArray> m_nextJob;
    QElapsedTimer m_sinceNextJobChanged;
    /// When each job was first seen without a lock.
    QHash<QByteArray, QElapsedTimer> m_unlockedSince;
    std::optional<double> m_countedUpTo;
    std::optional<qint64> m_finishedWithoutTimes;
    qint64 m_finished = 0;
};

/// The queues that the installation's registry lists, or else those that a scan has found.
Task<QList<QByteArray>> readQueueNames(QueueReader& reader, QueueAddress installation);

} // namespace scoreline::queues
