#pragma once

#include "models/queues/sources/job_source.h"
#include "models/queues/status/job_records.h"
#include "models/queues/status/status_reader.h"

namespace scoreline::queues {

/// A library's queue, read by its description. library_source.cpp reads the lanes; library_lookup.cpp finds a
/// job.
class LibrarySource : public JobSource {
public:
    LibrarySource(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue);

    Task<QueueStatus> readStatus() override;
    Task<JobPage> readJobs(qsizetype lane, PageRequest request) override;
    Task<Job> readJob(QByteArray id) override;
    Task<DescribedQueue> describe() override;
    Task<QStringList> readCautions(QByteArray queueName) override;
    void noteFound(const FoundJob& job) override;

protected:
    /// At full depth there is exactly one job, which may be in no lane.
    virtual Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth);

    [[nodiscard]] QByteArray idOf(qsizetype lane, const QByteArray& member) final;

private:
    struct Lookup {
        JobSnapshot snapshot;
        BatchReplies results;
        /// Set if a lane could not be checked, so the job may still be in one.
        std::optional<Error> lookupError;
        /// A lane whose list of ids is too long to search.
        std::optional<qsizetype> longLane;
    };
    /// The last job that a search did not find.
    struct FailedSearch {
        QByteArray id;
        BackingKeySearch outcome;
        /// "It has left the Retry lane." Empty if the job was never seen.
        QString departure;
    };

    /// Finds the keys of the lanes that have some for each worker, or for each queue of an installation.
    Task<Done> findBackingKeys();
    [[nodiscard]] ReadBatch sizeReads() const;
    [[nodiscard]] Result<qint64> sizeOf(qsizetype lane, const BatchReplies& results) const;
    [[nodiscard]] static qint64 sizeOf(const BackingKey& backingKey, const BatchReplies& results);
    [[nodiscard]] double shownNow() const { return now().value_or(reader().realNow()); }
    [[nodiscard]] JobSnapshot rememberedSnapshotOf(qsizetype lane, const BackingKeyItem& item);
    void remember(const QByteArray& id, const BackingKeyItem& item);
    Task<QList<BackingKeyItem>> readListed(qsizetype lane, PageRequest request, JobPage& page);

    /// The obstacles, observations and unknowns of the queue that the job is in.
    Task<QueueStatus> readObstacles(QByteArray queueName, bool isDelayed);
    Task<Lookup> lookUpJob(QByteArray id);
    Task<Lookup> locate(QByteArray id);
    void findInReplies(Lookup& lookup, const BackingKeyItem& wanted);
    Task<Lookup> search(Lookup lookup);
    Task<BackingKeySearch> searchLanes(QByteArray id, BatchReplies results);
    /// Drops the job's cached member, and returns a sentence that names the lane it left.
    QString noteDeparture(const QByteArray& id);
    void place(Lookup& lookup, const BackingKeyItem& item);

    DescribedQueue m_queue;
    StatusReader m_status;
    /// The member last seen for each id that differs from its member. The cache cost is in bytes.
    QCache<QByteArray, BackingKeyItem> m_members;
    FailedSearch m_failedSearch;
};

} // namespace scoreline::queues
