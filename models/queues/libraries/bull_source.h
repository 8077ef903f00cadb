#pragma once

#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

/// A Bull queue. Also the base for BullMQ, which keeps most of Bull's layout.
class BullSource : public LibrarySource {
public:
    /// `stem` is the prefix of the queue's keys: `bull:emails:`.
    BullSource(Session& session, const QByteArray& stem);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    BullSource(Session& session, QByteArray stem, QList<LibraryLane> lanes);

    /// Without the lanes that only BullMQ has.
    static QList<LibraryLane> lanesOf(const QByteArray& stem);

    void addQueueReads(ReadBatch& batch) const override;
    Task<QueueHealth> checkHealth(BatchReplies results, HealthScope scope) override;
    Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth) override;
    Task<RunNowPlan> planFor(JobSnapshot snapshot, BatchReplies results) override;

    [[nodiscard]] QByteArray key(const QByteArray& ending) const { return m_stem + ending; }
    [[nodiscard]] QString queueName() const;
    [[nodiscard]] static QString priorityCaution();

private:
    void addJobReads(ReadBatch& batch, const JobSnapshot& snapshot, qsizetype index, Depth depth);
    void fillRow(JobSnapshot& snapshot, const BatchReplies& results, qsizetype index);
    void checkWorkers(QueueHealth& health, const BatchReplies& results, bool isAnyLockHeld) const;

    QByteArray m_stem;
};

} // namespace scoreline::queues
