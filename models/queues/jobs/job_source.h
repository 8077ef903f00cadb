#pragma once

#include "models/keys/facts/safety.h"
#include "models/keys/timeline/density.h"
#include "models/keys/timeline/member_page.h"
#include "models/queues/jobs/job.h"

#include <QMap>

namespace scoreline::queues {

/// How to make one of a library's jobs run now, in that library's own way.
struct RunNowPlan {
    /// What will happen, as a sentence.
    QString effect;
    /// The writes that `call` makes, as redis-cli takes them.
    QStringList commands;
    /// Why it may still not run: "The queue is paused."
    QStringList cautions;
    /// One script. It answers 1, or 0 without writing if the job is no longer as the plan saw it.
    Command call;
};

/// Reads one queue, Scoreline's own or a library's. It must outlive its tasks.
class JobSource {
public:
    /// Every time that the source takes or gives is a score of `codec`, whatever its lanes' own units are.
    JobSource(Session& session, ScoreCodec codec, QList<JobLane> lanes);
    Q_DISABLE_COPY_MOVE(JobSource)
    virtual ~JobSource() = default;

    /// "BullMQ queue emails". Empty for a queue that Scoreline's own scripts may work on.
    [[nodiscard]] virtual QString libraryTitle() const { return {}; }
    virtual Task<QueueStatus> readStatus() = 0;
    /// The request's key is ignored, and so is its range in a lane without a key.
    virtual Task<JobPage> readJobs(qsizetype lane, PageRequest request) = 0;
    /// A job that is certainly in no lane is Missing. If that cannot be told, the task fails.
    virtual Task<Job> readJob(QByteArray id) = 0;
    /// Only reads. It is refused for a job that has no such way.
    virtual Task<RunNowPlan> planRunNow(QByteArray id);

    /// The picture of a lane that has a key. Its marks are named by their jobs' ids.
    Task<Density> readPicture(qsizetype lane, DensityRequest request);

    [[nodiscard]] ScoreCodec codec() const { return m_codec; }
    [[nodiscard]] const QList<JobLane>& lanes() const { return m_lanes; }
    [[nodiscard]] std::optional<double> now() const { return valueOf(m_session.clock.now(m_codec)); }
    /// Over all the lanes of that state. Nothing if one is unknown, or there is no such lane.
    [[nodiscard]] std::optional<qint64> countIn(JobState state, const QueueStatus& status) const;

protected:
    [[nodiscard]] Session& session() const { return m_session; }
    /// For a library whose members are not the ids themselves.
    [[nodiscard]] virtual QByteArray idOf(const QByteArray& member) { return member; }
    /// A score of the lane's own set as a time of this source, and back.
    [[nodiscard]] double timeOf(qsizetype lane, double score) const { return score / factorOf(lane); }
    [[nodiscard]] double scoreOf(qsizetype lane, double time) const { return time * factorOf(lane); }
    /// A page of a lane that has a key. The rows keep the set's own members and scores.
    Task<MemberPage> readMembers(qsizetype lane, PageRequest request);
    /// For `finishedSoFar`, from lanes whose scores are the times of finishing. Call it once for each status.
    Task<std::optional<qint64>> countFinished(QList<qsizetype> finishedLanes);

private:
    [[nodiscard]] double factorOf(qsizetype lane) const;

    Session& m_session;
    ScoreCodec m_codec;
    QList<JobLane> m_lanes;
    /// The last pictures in their own units, by lane and by most marks, which tells the minimap's apart.
    QMap<std::pair<qsizetype, qint64>, Density> m_pictures;
    std::optional<double> m_countedUpTo;
    qint64 m_finished = 0;
};

/// Sends the plan's script. A job that has moved on since the plan is a Conflict.
Task<Done> runNow(Session& session, RunNowPlan plan, Force force = Force::No);

} // namespace scoreline::queues
