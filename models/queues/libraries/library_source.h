#pragma once

#include "models/queues/jobs/job_source.h"
#include "models/queues/libraries/job_snapshot.h"

namespace scoreline::queues {

/// The base of all library queues. library_source.cpp reads the lanes; library_lookup.cpp finds a job.
class LibrarySource : public JobSource {
public:
    LibrarySource(Session& session, QList<LibraryLane> lanes);

    Task<QueueStatus> readStatus() override;
    Task<JobPage> readJobs(qsizetype lane, PageRequest request) override;
    Task<Job> readJob(QByteArray id) override;
    Task<RunNowPlan> planRunNow(QByteArray id) override;

protected:
    enum class Depth { Row, Full };

    /// What a health check is about.
    struct HealthScope {
        /// nullopt for the whole queue.
        std::optional<JobSnapshot> job;
        /// There are delayed jobs, which some process must move when they become due.
        bool hasTimedJobs = false;
    };

    /// For a library whose backing keys change over time.
    virtual Task<Done> discoverBackingKeys();
    /// Adds the reads that checkHealth() and planFor() need. They are pipelined with the lane sizes.
    virtual void addQueueReads(ReadBatch& /*batch*/) const {}
    virtual Task<QueueHealth> checkHealth(BatchReplies results, HealthScope scope) = 0;
    /// Fills in the jobs from their records. At full depth there is exactly one job, which may be in no lane.
    virtual Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth) = 0;
    /// Only called for a job that loadDetails() marked with `canRunNow`.
    virtual Task<RunNowPlan> planFor(JobSnapshot snapshot, BatchReplies results);
    virtual Task<std::optional<qint64>> readFinished(BatchReplies results);
    [[nodiscard]] virtual QByteArray idIn(const QByteArray& member) const { return member; }
    [[nodiscard]] virtual bool memberMatches(const QByteArray& member, const QByteArray& id) const;

    [[nodiscard]] QByteArray idOf(const QByteArray& member) final;
    [[nodiscard]] QueueReader& reader() { return m_reader; }
    [[nodiscard]] LibraryLane& laneAt(qsizetype lane) { return m_layout[lane]; }
    [[nodiscard]] Result<qint64> sizeOf(qsizetype lane, const BatchReplies& results) const;
    [[nodiscard]] static qint64 sizeOf(const BackingKey& backingKey, const BatchReplies& results);
    /// The real time, which locks and heartbeats follow even when the clock is manual.
    [[nodiscard]] double realNow() const;
    [[nodiscard]] double shownNow() const { return now().value_or(realNow()); }
    /// The commands in redis-cli syntax.
    [[nodiscard]] static QStringList linesOf(const QList<Command>& commands);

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

    [[nodiscard]] ReadBatch queueReads() const;
    [[nodiscard]] JobSnapshot snapshotOf(qsizetype lane, const BackingKeyItem& item);
    [[nodiscard]] double timeIn(qsizetype lane, double score) const;
    void addTimeReads(ReadBatch& batch, qsizetype lane) const;
    void countLane(QueueStatus& status, QueueHealth& health, qsizetype lane,
                   const BatchReplies& results) const;
    Task<std::optional<double>> readFirstDue(BatchReplies results);
    Task<QList<BackingKeyItem>> readListed(qsizetype lane, PageRequest request, JobPage& page);

    Task<Lookup> lookUpJob(QByteArray id);
    Task<Lookup> locate(QByteArray id);
    void findInReplies(Lookup& lookup, const BackingKeyItem& wanted);
    Task<Lookup> search(Lookup lookup);
    Task<BackingKeySearch> searchLanes(QByteArray id, BatchReplies results);
    /// Drops the job's cached member, and returns a sentence that names the lane it left.
    QString noteDeparture(const QByteArray& id);
    void place(Lookup& lookup, const BackingKeyItem& item);

    QList<LibraryLane> m_layout;
    QueueReader m_reader;
    /// The member last seen for each id that differs from its member. The cache cost is in bytes.
    QCache<QByteArray, BackingKeyItem> m_members;
    FailedSearch m_failedSearch;
};

} // namespace scoreline::queues
