#pragma once

#include "models/keys/facts/safety.h"
#include "models/keys/timeline/density.h"
#include "models/keys/timeline/member_page.h"
#include "models/queues/common/queue_trend.h"
#include "models/queues/common/run_now_plan.h"

#include <QMap>

namespace scoreline::queues {

/// Reads one queue, Scoreline's own or a library's. It must outlive its tasks.
class JobSource {
public:
    /// All times passed in or returned are scores of `codec`, whatever units the lanes use.
    JobSource(Session& session, QueueAddress address, ScoreCodec codec, QList<JobLane> lanes);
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
    /// Only reads. Fails for a job that does not support Run now.
    virtual Task<RunNowPlan> planRunNow(QByteArray id);

    /// The timeline data of a lane that has a key. Its marks are named by job id.
    Task<Density> readLaneDensity(qsizetype lane, DensityRequest request);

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
    /// A page of a lane that has a key. The rows keep the set's own members and scores.
    Task<MemberPage> readMembers(qsizetype lane, PageRequest request);

private:
    [[nodiscard]] double factorOf(qsizetype lane) const;
    [[nodiscard]] double scoreOf(qsizetype lane, double time) const { return time * factorOf(lane); }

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

/// Runs the plan's script. Fails with Conflict if the job has changed since the plan was made.
Task<Done> runNow(Session& session, RunNowPlan plan, Force force = Force::No);

} // namespace scoreline::queues
