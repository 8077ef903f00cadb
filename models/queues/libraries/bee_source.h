#pragma once

#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

class BeeSource : public LibrarySource {
public:
    /// `stem` is the prefix of the queue's keys: `bq:thumbnails:`.
    BeeSource(Session& session, const QByteArray& stem);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    void addQueueReads(ReadBatch& batch) const override;
    Task<QueueHealth> checkHealth(BatchReplies results, HealthScope scope) override;
    Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth) override;
    Task<RunNowPlan> planFor(JobSnapshot snapshot, BatchReplies results) override;
    Task<std::optional<qint64>> readFinished(BatchReplies results) override;

private:
    Task<bool> isNotConsumed(QByteArray nextJob);

    QByteArray m_stem;
    /// The job that was next when the queue was last found idle with jobs waiting.
    std::optional<QByteArray> m_stuckJob;
    std::optional<qint64> m_finishedSize;
    qint64 m_finishedGrowth = 0;
};

} // namespace scoreline::queues
