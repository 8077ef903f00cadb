#pragma once

#include "models/keys/facts/safety.h"
#include "models/keys/timeline/density.h"
#include "models/keys/timeline/member_page.h"
#include "models/queues/common/queue_trend.h"
#include "models/queues/records/described_queue.h"
#include "models/queues/records/found_job.h"

#include <QMap>

namespace scoreline::queues {

/// Reads one queue, Scoreline's own or a library's. It must outlive its tasks.
class JobSource {
public:
    /// All times passed in or returned are scores of `codec`, whatever units the lanes use.
    JobSource(std::shared_ptr<QueueReader> reader, QueueAddress address, ScoreCodec codec,
              QList<JobLane> lanes);
    Q_DISABLE_COPY_MOVE(JobSource)
    virtual ~JobSource() = default;

    /// "BullMQ queue emails". Empty for a queue that Scoreline's own scripts can work on.
    [[nodiscard]] virtual QString libraryTitle() const;
    /// At most three round trips. Some problems are found only by comparing it with earlier reads.
    virtual Task<QueueStatus> readStatus() = 0;
    /// Ignores the request's key, and also its range if the lane has no key.
    virtual Task<JobPage> readJobs(qsizetype lane, PageRequest request) = 0;
    /// A job that is certainly in no lane is Missing. If that cannot be determined, the task fails.
    virtual Task<Job> readJob(QByteArray id) = 0;
    /// The queue with the keys that its lanes have now.
    virtual Task<DescribedQueue> describe() = 0;
    /// Why a job that is ready might not run, as sentences. `queueName` is the job's own queue.
    virtual Task<QStringList> readCautions(QByteArray queueName);
    /// Spares readJob() a search for this job.
    virtual void noteFound(const FoundJob& /*job*/) {}

    /// The timeline data of a lane that has a key. Its marks are named by job id.
    Task<Density> readLaneDensity(qsizetype lane, DensityRequest request);

    [[nodiscard]] QueueReader& reader() const { return *m_reader; }
    [[nodiscard]] const std::shared_ptr<QueueReader>& sharedReader() const { return m_reader; }
    [[nodiscard]] const QueueAddress& address() const { return m_address; }
    /// The number of waiting jobs at earlier reads.
    [[nodiscard]] QueueTrend& trend() { return m_trend; }
    [[nodiscard]] ScoreCodec codec() const { return m_codec; }
    [[nodiscard]] const QList<JobLane>& lanes() const { return m_lanes; }
    [[nodiscard]] std::optional<double> now() const { return valueOf(m_session.clock.now(m_codec)); }
    /// The total over all lanes of that state. nullopt if one is unknown, or there is no such lane.
    [[nodiscard]] std::optional<qint64> countIn(JobState state, const QueueStatus& status) const;

protected:
    [[nodiscard]] Session& session() const { return m_session; }
    /// For a library whose members are not the ids themselves.
    [[nodiscard]] virtual QByteArray idOf(qsizetype /*lane*/, const QByteArray& member) { return member; }
    /// Replaces each `excerpt`, which holds a payload as it is stored, with the start of its decoded form.
    static Task<JobPage> withExcerpts(JobPage page);
    /// A page of a lane that has a key. The rows keep the set's own members and scores.
    Task<MemberPage> readMembers(qsizetype lane, PageRequest request);

private:
    [[nodiscard]] double factorOf(qsizetype lane) const;
    [[nodiscard]] double scoreOf(qsizetype lane, double time) const { return time * factorOf(lane); }

    std::shared_ptr<QueueReader> m_reader;
    Session& m_session;
    QueueAddress m_address;
    ScoreCodec m_codec;
    QList<JobLane> m_lanes;
    /// The last densities in the lanes' own units, by lane and mark limit (the minimap has its own).
    QMap<std::pair<qsizetype, qint64>, Density> m_densities;
    QueueTrend m_trend;
};

/// Reads all statuses together. Those that need a second look are read again after a pause of a few seconds
/// at most. For a caller that does not poll.
Task<QList<Result<QueueStatus>>> readSettledStatuses(QList<JobSource*> sources);
Task<QueueStatus> readSettledStatus(JobSource& source);
/// The same without the second look.
Task<QList<Result<QueueStatus>>> readStatuses(QList<JobSource*> sources);

Task<QList<DescribedQueue>> describeAll(QList<std::shared_ptr<JobSource>> sources);

} // namespace scoreline::queues
