#include "models/queues/workers/worker.h"

#include <cmath>

namespace scoreline::queues {
namespace {

using std::chrono::milliseconds;

/// New jobs are not announced, so a worker polls this often even while it waits for a later job.
constexpr milliseconds maxSleep = 1s;
constexpr milliseconds minSleep = 25ms;
constexpr milliseconds sleepAfterError = 250ms;
constexpr milliseconds clockInterval = 30s;
/// How long a worker with `untilEmpty` waits for an unreachable server.
constexpr milliseconds giveUpAfter = 30s;
constexpr double renewalsPerLease = 3;

/// With plain scores a lease does not expire in real time, so this returns `longest`.
milliseconds realTimeOf(double length, ScoreCodec codec, milliseconds longest)
{
    const double millis = codec.isTime() ? std::ceil(length / codec.unitsPerSecond() * 1000) : infiniteScore;
    return milliseconds(std::llround(std::clamp(millis, 0.0, static_cast<double>(longest.count()))));
}

bool isTransient(const Error& error)
{
    return error.kind == ErrorKind::Unreachable || error.kind == ErrorKind::UnknownOutcome ||
           error.kind == ErrorKind::OutOfMemory;
}

/// Marks an idle worker's reads as routine in the command log.
Task<QList<Reply>> callAsRoutine(Client& client, QList<Command> commands)
{
    const Completion<QList<Reply>> answered;
    TaskSlot slot;
    slot.start(
        client.callAll(commands),
        [answered](const Result<QList<Reply>>& replies) { answered.resolve(replies); }, Origin::Routine);
    co_return co_await answered;
}

} // namespace

Worker::Worker(Session& session, KeyFacts queue, WorkerSettings settings, JobHandler handler)
    : m_session(session), m_queue(std::move(queue)), m_settings(std::move(settings)),
      m_handler(std::move(handler)), m_nextClockReading(clockInterval)
{
    m_wakeTimer.setSingleShot(true);
    m_wakeTimer.setTimerType(Qt::PreciseTimer);
    m_wakeTimer.callOnTimeout([this] { m_wakeUp.resolve(Done{}); });
}

Task<Done> Worker::run()
{
    co_await checkJobCount(m_settings.concurrency, tr("The concurrency"));
    const double lease = co_await leaseLength(m_settings.lease, m_queue.codec);
    co_await m_session.clock.now(m_queue.codec);
    co_await checkWriteAs(Role::Queue, m_session, m_queue, m_settings.force);
    m_renewalInterval = std::max(realTimeOf(lease / renewalsPerLease, m_queue.codec, 1min), minSleep);

    while (true) {
        const Result<Done> iteration = co_await attempt(runIteration());
        if (iteration) {
            m_giveUpDeadline.reset();
        } else {
            handleError(iteration.error());
        }
        m_activeJobs.remove_if([](const ActiveJob& active) { return active.isReported && active.outcome; });
        if (m_isStopping && m_activeJobs.empty()) {
            co_return m_endingError ? Result<Done>(fail(*m_endingError)) : Done{};
        }
        if (const milliseconds pause = iteration ? timeToNextIteration() : sleepAfterError; pause > 0ms) {
            co_await sleepUpTo(pause);
        }
    }
}

void Worker::stop(milliseconds grace)
{
    m_isStopping = true;
    m_wakeTimer.start(0ms);
    QTimer::singleShot(grace, this, [this] {
        for (ActiveJob& active : m_activeJobs) {
            active.stop.request_stop();
        }
    });
}

QList<Lease> Worker::leases() const
{
    QList<Lease> leases;
    for (const ActiveJob& active : m_activeJobs) {
        if (!active.isReported) {
            leases.append(active.job.lease());
        }
    }
    return leases;
}

Task<Done> Worker::runIteration()
{
    // Renew before recovering, so that a delayed worker does not recover its own jobs.
    co_await reportEndedJobs();
    co_await renewLeases();
    m_activeJobs.remove_if([](const ActiveJob& active) { return active.isReported && active.outcome; });
    if (!m_isStopping && m_nextPoll.hasExpired()) {
        co_await pollQueue();
    }
    if (!m_isStopping && m_mayBeDue && freeSlots() > 0) {
        co_await claim();
    }
    co_return Done{};
}

Task<Done> Worker::reportEndedJobs()
{
    QList<ActiveJob*> succeeded;
    QList<Lease> leases;
    for (ActiveJob& active : m_activeJobs) {
        if (!active.outcome || active.isReported) {
            continue;
        }
        const Lease lease = active.job.lease();
        if (*active.outcome) {
            succeeded.append(&active);
            leases.append(lease);
        } else if (active.outcome->error().kind == ErrorKind::Stopped) {
            count(active, co_await releaseJob(m_session, m_queue, lease, m_settings.force));
        } else if (active.outcome->error().kind == ErrorKind::Storage) {
            m_endingError = active.outcome->error();
            m_isStopping = true;
            count(active, co_await releaseJob(m_session, m_queue, lease, m_settings.force));
        } else {
            const JobFailure failure{active.outcome->error().cause.toUtf8()};
            count(active, co_await failJob(m_session, m_queue, lease, failure, m_settings.force));
        }
    }
    if (!leases.isEmpty()) {
        const QList<Acknowledgement> answers =
            co_await completeJobs(m_session, m_queue, leases, m_settings.force);
        for (qsizetype index = 0; index < answers.size(); ++index) {
            count(*succeeded[index], answers[index]);
        }
    }
    co_return Done{};
}

Task<Done> Worker::renewLeases()
{
    for (ActiveJob& active : m_activeJobs) {
        if (active.isReported || !active.renewal.hasExpired()) {
            continue;
        }
        const Lease lease = active.job.lease();
        const Acknowledgement answer =
            co_await extendLease(m_session, m_queue, lease, m_settings.lease, m_settings.force);
        active.renewal.setRemainingTime(m_renewalInterval, Qt::PreciseTimer);
        if (!answer.accepted) {
            count(active, answer);
            active.stop.request_stop();
        }
    }
    co_return Done{};
}

Task<Done> Worker::claim()
{
    const ClaimRequest request{.count = freeSlots(), .lease = m_settings.lease, .owner = m_settings.owner};
    const QList<ClaimedJob> jobs = co_await claimJobs(m_session, m_queue, request, m_settings.force);
    if (jobs.size() < request.count) {
        m_mayBeDue = false;
        m_nextPoll.setRemainingTime(jobs.isEmpty() ? minSleep : 0ms, Qt::PreciseTimer);
    }
    for (const ClaimedJob& job : jobs) {
        begin(job);
    }
    if (!jobs.isEmpty()) {
        emit claimed();
    }
    co_return Done{};
}

Task<Done> Worker::pollQueue()
{
    if (m_nextClockReading.hasExpired()) {
        co_await m_session.clock.synchronize();
        m_nextClockReading.setRemainingTime(clockInterval);
    }
    // The leases are read before and after, so that a job which changes lanes in between is not missed.
    const QueueKeys keys(m_queue.key);
    const Command firstLease("ZRANGE", keys.leases, 0, 0, "WITHSCORES");
    const QList<Command> reads{firstLease, Command("ZRANGE", keys.scheduled, 0, 0, "WITHSCORES"), firstLease};
    const QList<Reply> firsts = co_await callAsRoutine(m_session.client, reads);

    const ScoreCodec codec = m_queue.codec;
    const double now = co_await m_session.clock.now(codec);
    const double delay = codec.isTime() ? codec.lengthOf(m_settings.recoveryDelay) : 0;
    const double firstDue = firsts[1].at(1).score().value_or(infiniteScore);
    const double firstRecovery = firsts[2].at(1).score().value_or(infiniteScore) + delay;
    m_mayBeDue = firstDue <= now || firstRecovery <= now;
    if (firstRecovery <= now) {
        const Recovery recovery = co_await recoverJobs(m_session, m_queue, m_settings.force, now - delay);
        m_tally.recovered += recovery.recovered;
    }
    if (m_settings.untilEmpty && !m_mayBeDue && m_activeJobs.empty() &&
        firsts[0].size() + firsts[2].size() == 0) {
        m_isStopping = true;
    }
    const double nextEvent = std::min(firstDue > now ? firstDue : infiniteScore, firstRecovery);
    m_nextPoll.setRemainingTime(std::max(realTimeOf(nextEvent - now, codec, maxSleep), minSleep),
                                Qt::PreciseTimer);
    co_return Done{};
}

Task<Done> Worker::sleepUpTo(milliseconds longest)
{
    m_wakeUp = Completion<Done>();
    m_wakeTimer.start(longest);
    const Completion<Done> woken = m_wakeUp;
    co_return co_await woken;
}

void Worker::begin(const ClaimedJob& job)
{
    ActiveJob& active = m_activeJobs.emplace_back();
    active.job = job;
    active.renewal.setRemainingTime(m_renewalInterval, Qt::PreciseTimer);
    if (m_isStopping) {
        active.outcome = fail(ErrorKind::Stopped, {});
        return;
    }
    active.work.start(m_handler(job, active.stop.get_token()), [this, &active](const Result<Done>& outcome) {
        active.outcome = outcome;
        // Wake up through the event loop, so that jobs which end together are reported together.
        if (!m_wakeTimer.isActive() || m_wakeTimer.interval() > 0) {
            m_wakeTimer.start(0ms);
        }
    });
}

void Worker::count(ActiveJob& active, const Acknowledgement& answer)
{
    active.isReported = true;
    const bool hasFailed = answer.ending == "failed";
    if (answer.ending == "done") {
        ++m_tally.done;
    } else if (hasFailed) {
        ++m_tally.failed;
    } else {
        ++(answer.ending == "released" ? m_tally.released : m_tally.lost);
    }
    // Poll again: the job may be due again, or may have been the last one.
    if (!m_mayBeDue) {
        m_nextPoll = QDeadlineTimer();
    }
    emit jobEnded(active.job, answer,
                  hasFailed && active.outcome && !*active.outcome ? active.outcome->error().cause
                                                                  : QString());
}

void Worker::handleError(const Error& error)
{
    const bool isNew = !m_giveUpDeadline;
    if (isNew) {
        m_giveUpDeadline =
            QDeadlineTimer(m_settings.untilEmpty ? QDeadlineTimer(giveUpAfter) : QDeadlineTimer::Forever);
    }
    if (isTransient(error) && !m_giveUpDeadline->hasExpired() && (!m_isStopping || isNew)) {
        if (isNew) {
            emit retrying(error);
        }
        return;
    }
    // Jobs whose outcome cannot be reported now are left for their leases to expire.
    for (ActiveJob& active : m_activeJobs) {
        active.isReported = active.isReported || (m_isStopping && active.outcome);
    }
    m_endingError = m_endingError.value_or(error);
    if (!m_isStopping) {
        stop(0ms);
    }
}

milliseconds Worker::timeToNextIteration() const
{
    if (!m_isStopping && m_mayBeDue && freeSlots() > 0) {
        return 0ms;
    }
    qint64 millis = m_isStopping ? maxSleep.count() : m_nextPoll.remainingTime();
    for (const ActiveJob& active : m_activeJobs) {
        if (!active.isReported) {
            millis = std::min(millis, active.outcome ? 0 : active.renewal.remainingTime());
        }
    }
    return milliseconds(millis);
}

} // namespace scoreline::queues
