#pragma once

#include "models/queues/libraries/library_source.h"
#include "models/queues/libraries/sidekiq_processes.h"

namespace scoreline::queues {

/// All queues of one Sidekiq installation, which share its sorted sets. A member is the whole job; its id is
/// the `jid`.
class SidekiqSource : public LibrarySource {
public:
    SidekiqSource(Session& session, const QByteArray& prefix);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    Task<Done> discoverBackingKeys() override;
    void addQueueReads(ReadBatch& batch) const override;
    Task<QueueHealth> checkHealth(BatchReplies results, HealthScope scope) override;
    Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth) override;
    Task<RunNowPlan> planFor(JobSnapshot snapshot, BatchReplies results) override;
    Task<std::optional<qint64>> readFinished(BatchReplies results) override;
    [[nodiscard]] QByteArray idIn(const QByteArray& member) const override;

private:
    [[nodiscard]] BackingKey backingKeyOf(const QByteArray& queue) const;

    QByteArray m_prefix;
    SidekiqProcesses m_running;
};

} // namespace scoreline::queues
