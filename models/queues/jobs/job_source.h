#pragma once

#include "models/keys/facts/safety.h"
#include "models/keys/timeline/density.h"
#include "models/keys/timeline/member_page.h"
#include "models/queues/jobs/job.h"

#include <QMap>

namespace scoreline::queues {

/// How to run a library's job now, the way that library would.
struct RunNowPlan {
    /// What will happen, as a sentence.
    QString effect;
    /// The writes that `call` makes, in redis-cli syntax.
    QStringList commands;
    /// Why the job still might not run: "The queue is paused."
    QStringList cautions;
    /// One script. It returns 1, or 0 without writing if the job has changed since the plan was made.
    Command call;
};

/// Reads one queue, Scoreline's own or a library's. It must outlive its tasks.
class JobSource {
public:
    /// All times passed in or returned are scores of `codec`, whatever units the lanes use.
    JobSource(Session& session, ScoreCodec codec, QList<JobLane> lanes);
    Q_DISABLE_COPY_MOVE(JobSource)
    virtual ~JobSource() = default;

    /// "BullMQ queue emails". Empty for a queue that Scoreline's own scripts can work on.
    [[nodiscard]] virtual QString libraryTitle() const { return {}; }
    virtual Task<QueueStatus> readStatus() = 0;
    /// Ignores the request's key, and also its range if the lane has no key.
    virtual Task<JobPage> readJobs(qsizetype lane, PageRequest request) = 0;
    /// A job that is certainly in no lane is Missing. If that cannot be determined, the task fails.
    virtual Task<Job> readJob(QByteArray id) = 0;
    /// Only reads. Fails for a job that does not support Run now.
    virtual Task<RunNowPlan> planRunNow(QByteArray id);

    /// The timeline data of a lane that has a key. Its marks are named by job id.
    Task<Density> readLaneDensity(qsizetype lane, DensityRequest request);

    [[nodiscard]] ScoreCodec codec() const { return m_codec; }
    [[nodiscard]] const QList<JobLane>& lanes() const { return m_lanes; }
    [[nodiscard]] std::optional<double> now() const { return valueOf(m_session.clock.now(m_codec)); }
    /// The total over all lanes of that state. nullopt if one is unknown, or there is no such lane.
    [[nodiscard]] std::optional<qint64> countIn(JobState state, const QueueStatus& status) const;

protected:
    [[nodiscard]] Session& session() const { return m_session; }
    /// For a library whose members are not the ids themselves.
    [[nodiscard]] virtual QByteArray idOf(const QByteArray& member) { return member; }
    /// Convert between a score in the lane's own set and a time of this source.
    [[nodiscard]] double timeOf(qsizetype lane, double score) const { return score / factorOf(lane); }
    [[nodiscard]] double scoreOf(qsizetype lane, double time) const { return time * factorOf(lane); }
    /// A page of a lane that has a key. The rows keep the set's own members and scores.
    Task<MemberPage> readMembers(qsizetype lane, PageRequest request);
    /// Computes `finishedSoFar` from lanes scored by finish time. Call it once per status read.
    Task<std::optional<qint64>> countFinished(QList<qsizetype> finishedLanes);

private:
    [[nodiscard]] double factorOf(qsizetype lane) const;

    Session& m_session;
    ScoreCodec m_codec;
    QList<JobLane> m_lanes;
    /// The last densities in the lanes' own units, by lane and mark limit (the minimap has its own).
    QMap<std::pair<qsizetype, qint64>, Density> m_densities;
    std::optional<double> m_countedUpTo;
    qint64 m_finished = 0;
};

/// Runs the plan's script. Fails with Conflict if the job has changed since the plan was made.
Task<Done> runNow(Session& session, RunNowPlan plan, Force force = Force::No);

} // namespace scoreline::queues
