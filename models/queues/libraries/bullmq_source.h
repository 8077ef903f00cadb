#pragma once

#include "models/queues/libraries/bull_source.h"

namespace scoreline::queues {

/// A paused Bull queue also has BullMQ's `meta` key. If recognised as BullMQ, it is still read as Bull.
class BullMqSource : public BullSource {
public:
    BullMqSource(Session& session, const QByteArray& stem);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    void addQueueReads(ReadBatch& batch) const override;
    Task<QueueHealth> checkHealth(BatchReplies results, HealthScope scope) override;
    Task<RunNowPlan> planFor(JobSnapshot snapshot, BatchReplies results) override;

private:
    static QList<LibraryLane> allLanesOf(const QByteArray& stem);
    void detectBull(const BatchReplies& results);
    void checkLimits(QueueHealth& health, const BatchReplies& results) const;

    bool m_isBull = false;
};

} // namespace scoreline::queues
