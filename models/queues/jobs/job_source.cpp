#include "models/queues/jobs/job_source.h"

#include <cmath>

namespace scoreline::queues {
namespace {

Density dividedBy(double factor, Density density)
{
    density.range = {density.range.from / factor, density.range.to / factor};
    density.step /= factor;
    for (double& edge : density.histogram.edges) {
        edge /= factor;
    }
    for (Member& mark : density.marks) {
        mark.score /= factor;
    }
    return density;
}

} // namespace

JobSource::JobSource(Session& session, ScoreCodec codec, QList<JobLane> lanes)
    : m_session(session), m_codec(codec), m_lanes(std::move(lanes))
{
}

Task<RunNowPlan> JobSource::planRunNow(QByteArray /*id*/)
{
    co_return fail(ErrorKind::ServerRefused,
                   tr("Scoreline does not know how to run a job of this queue (%1).").arg(libraryTitle()),
                   tr("Use the library's own tools."));
}

Task<Density> JobSource::readPicture(qsizetype lane, DensityRequest request)
{
    request.key = m_lanes[lane].key.value_or(QByteArray());
    request.codec = m_lanes[lane].codec;
    request.range = {scoreOf(lane, request.range.from), scoreOf(lane, request.range.to)};
    const std::pair kind(lane, request.mostMarks);
    request.previous = m_pictures.value(kind);
    const Density own = co_await readDensity(m_session, request);
    m_pictures[kind] = own;
    Density picture = dividedBy(factorOf(lane), own);
    for (Member& mark : picture.marks) {
        mark.name = idOf(mark.name);
    }
    co_return picture;
}

std::optional<qint64> JobSource::countIn(JobState state, const QueueStatus& status) const
{
    std::optional<qint64> total;
    for (qsizetype lane = 0; lane < m_lanes.size(); ++lane) {
        const std::optional<qint64> size = status.laneSizes.value(lane);
        if (m_lanes[lane].state != state) {
            continue;
        }
        if (!size) {
            return std::nullopt;
        }
        total = total.value_or(0) + *size;
    }
    return total;
}

Task<MemberPage> JobSource::readMembers(qsizetype lane, PageRequest request)
{
    request.key = m_lanes[lane].key.value_or(QByteArray());
    request.range = {scoreOf(lane, request.range.from), scoreOf(lane, request.range.to)};
    return readPage(m_session, request);
}

Task<std::optional<qint64>> JobSource::countFinished(QList<qsizetype> finishedLanes)
{
    if (!m_codec.isTime() || m_session.clock.source() == Clock::Source::Hand) {
        co_return std::optional<qint64>();
    }
    // Counting lags a little, so that a job which finishes in this very moment is not passed over.
    const double upTo = co_await m_session.clock.scoreOf(FromNow{std::chrono::milliseconds(-50)}, m_codec);
    QList<Command> counts;
    for (const qsizetype lane : finishedLanes) {
        counts.append(Command("ZCOUNT", m_lanes[lane].key.value_or(QByteArray()),
                              exclusiveBound(scoreOf(lane, m_countedUpTo.value_or(upTo))),
                              scoreOf(lane, upTo)));
    }
    const QList<Result<Reply>> replies = co_await m_session.permissions.lookEach(counts);
    for (const Result<Reply>& reply : replies) {
        if (!reply) {
            co_return std::optional<qint64>();
        }
        m_finished += reply->integer;
    }
    m_countedUpTo = upTo;
    co_return std::optional(m_finished);
}

double JobSource::factorOf(qsizetype lane) const
{
    return m_codec.isTime() ? m_lanes[lane].codec.unitsPerSecond() / m_codec.unitsPerSecond() : 1;
}

Task<Done> runNow(Session& session, RunNowPlan plan, Force force)
{
    if (session.clock.source() == Clock::Source::Hand) {
        const QStringList doubts{tr("The clock is set by hand, and this queue runs on real time.")};
        co_await stopIfDoubtful(doubts, force);
    }
    Result<Reply> reply = co_await attempt(session.client.call(plan.call));
    if (!reply && reply.error().kind == ErrorKind::UnknownOutcome) {
        reply.error().remedy = tr("Look the job up again. If it still waits, nothing was written.");
    }
    const Reply answer = co_await reply;
    if (answer.integer != 1) {
        co_return fail(ErrorKind::Conflict,
                       tr("The job or its queue has changed meanwhile, so nothing was written."),
                       tr("Look the job up again."));
    }
    co_return Done{};
}

} // namespace scoreline::queues
