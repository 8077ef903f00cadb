#pragma once

#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

class RqSource : public LibrarySource {
public:
    /// `prefix` is whatever precedes `rq:` in the key names.
    RqSource(Session& session, const QByteArray& prefix, const QByteArray& queue);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    void addQueueReads(ReadBatch& batch) const override;
    Task<QueueHealth> checkHealth(BatchReplies results, HealthScope scope) override;
    Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth) override;
    Task<RunNowPlan> planFor(JobSnapshot snapshot, BatchReplies results) override;
    [[nodiscard]] bool memberMatches(const QByteArray& member, const QByteArray& id) const override;

private:
    [[nodiscard]] QByteArray key(const QByteArray& ending) const { return m_prefix + "rq:" + ending; }
    Task<QList<JobSnapshot>> resolveExecutionIds(QList<JobSnapshot> snapshots);
    Task<QueueHealth> checkWorkers(BatchReplies results);

    QByteArray m_prefix;
    QByteArray m_queue;
};

} // namespace scoreline::queues
