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
                   tr("Scoreline does not support Run now for this queue (%1).").arg(libraryTitle()),
                   tr("Use the library's own tools."));
}

Task<Density> JobSource::readLaneDensity(qsizetype lane, DensityRequest request)
{
    request.key = m_lanes[lane].key.value_or(QByteArray());
    request.codec = m_lanes[lane].codec;
    request.range = {scoreOf(lane, request.range.from), scoreOf(lane, request.range.to)};
    const std::pair kind(lane, request.maxMarks);
    request.previous = m_densities.value(kind);
    const Density own = co_await readDensity(m_session, request);
    m_densities[kind] = own;
    Density converted = dividedBy(factorOf(lane), own);
    for (Member& mark : converted.marks) {
        mark.name = idOf(mark.name);
    }
    co_return converted;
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
    if (!m_codec.isTime() || m_session.clock.source() == Clock::Source::Manual) {
        co_return std::optional<qint64>();
    }
    // Counting lags slightly, so that a job finishing right now is not missed.
    const double upTo = co_await m_session.clock.scoreOf(FromNow{std::chrono::milliseconds(-50)}, m_codec);
    QList<Command> counts;
    for (const qsizetype lane : finishedLanes) {
        counts.append(Command("ZCOUNT", m_lanes[lane].key.value_or(QByteArray()),
                              exclusiveBound(scoreOf(lane, m_countedUpTo.value_or(upTo))),
                              scoreOf(lane, upTo)));
    }
    const QList<Result<Reply>> replies = co_await m_session.permissions.readEach(counts);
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
    if (session.clock.source() == Clock::Source::Manual) {
        const QStringList warnings{tr("The clock is set manually, but this queue runs on real time.")};
        co_await stopOnWarnings(warnings, force);
    }
    Result<Reply> reply = co_await attempt(session.client.call(plan.call));
    if (!reply && reply.error().kind == ErrorKind::UnknownOutcome) {
        reply.error().remedy = tr("Look the job up again. If it has not moved, nothing was written.");
    }
    const Reply answer = co_await reply;
    if (answer.integer != 1) {
        co_return fail(ErrorKind::Conflict,
                       tr("The job or its queue has changed since it was read, so nothing was written."),
                       tr("Look the job up again."));
    }
    co_return Done{};
}

} // namespace scoreline::queues
