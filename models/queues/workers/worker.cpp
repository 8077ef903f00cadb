#include "models/queues/workers/worker.h"

#include "models/keys/patterns/queue_layout.h"

#include <cmath>

namespace scoreline::queues {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

/// Nothing announces a new job, so even a worker that waits for a later one looks this often.
constexpr milliseconds longestSleep = 1s;
constexpr milliseconds shortestSleep = 25ms;
constexpr milliseconds sleepInTrouble = 250ms;
constexpr milliseconds clockInterval = 30s;
/// How long a worker that is meant to end waits for a server that is away.
constexpr milliseconds patience = 30s;
constexpr double renewalsPerLease = 3;

/// A lease among plain numbers does not run out by itself.
milliseconds realTimeOf(double length, ScoreCodec codec, milliseconds longest)
{
    const double millis = codec.isTime() ? std::ceil(length / codec.unitsPerSecond() * 1000) : infiniteScore;
    return milliseconds(std::llround(std::clamp(millis, 0.0, static_cast<double>(longest.count()))));
}

bool passesByItself(const Error& error)
{
    return error.kind == ErrorKind::Unreachable || error.kind == ErrorKind::UnknownOutcome ||
           error.kind == ErrorKind::OutOfMemory;
}

/// Keeps an idle worker's reads out of the way in the command log.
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
    m_alarm.setSingleShot(true);
    m_alarm.setTimerType(Qt::PreciseTimer);
    m_alarm.callOnTimeout([this] { m_wakeUp.resolve(Done{}); });
}

Task<Done> Worker::run()
{
    co_await checkJobCount(m_settings.concurrency, tr("The concurrency"));
    const double lease = co_await leaseLength(m_settings.lease, m_queue.codec);
    co_await m_session.clock.now(m_queue.codec);
    co_await checkWriteAs(Role::Queue, m_session, m_queue, m_settings.force);
    m_renewalInterval = std::max(realTimeOf(lease / renewalsPerLease, m_queue.codec, 1min), shortestSleep);

    while (true) {
        const Result<Done> turn = co_await attempt(takeTurn());
        if (turn) {
            m_patience.reset();
        } else {
            meetTrouble(turn.error());
        }
        m_held.remove_if([](const Held& held) { return held.isReported && held.outcome; });
        if (m_isStopping && m_held.empty()) {
            co_return m_endingError ? Result<Done>(fail(*m_endingError)) : Done{};
        }
        if (const milliseconds pause = turn ? timeToNextTurn() : sleepInTrouble; pause > 0ms) {
            co_await rest(pause);
        }
    }
}

void Worker::stop(milliseconds grace)
{
    m_isStopping = true;
    m_alarm.start(0ms);
    QTimer::singleShot(grace, this, [this] {
        for (Held& held : m_held) {
            held.stop.request_stop();
        }
    });
}

QList<Lease> Worker::leases() const
{
    QList<Lease> leases;
    for (const Held& held : m_held) {
        if (!held.isReported) {
            leases.append(held.job.lease());
        }
    }
    return leases;
}

Task<Done> Worker::takeTurn()
{
    // Renewing comes before recovering, so that a worker that was held up does not take its own jobs away.
    co_await reportEndedJobs();
    co_await renewLeases();
    m_held.remove_if([](const Held& held) { return held.isReported && held.outcome; });
    if (!m_isStopping && m_nextLook.hasExpired()) {
        co_await lookAtQueue();
    }
    if (!m_isStopping && m_mayBeDue && freeSlots() > 0) {
        co_await claim();
    }
    co_return Done{};
}

Task<Done> Worker::reportEndedJobs()
{
    QList<Held*> succeeded;
    QList<Lease> leases;
    for (Held& held : m_held) {
        if (!held.outcome || held.isReported) {
            continue;
        }
        const Lease lease = held.job.lease();
        if (*held.outcome) {
            succeeded.append(&held);
            leases.append(lease);
        } else if (held.outcome->error().kind == ErrorKind::Stopped) {
            count(held, co_await releaseJob(m_session, m_queue, lease, m_settings.force));
        } else if (held.outcome->error().kind == ErrorKind::Storage) {
            m_endingError = held.outcome->error();
            m_isStopping = true;
            count(held, co_await releaseJob(m_session, m_queue, lease, m_settings.force));
        } else {
            const JobFailure failure{held.outcome->error().cause.toUtf8()};
            count(held, co_await failJob(m_session, m_queue, lease, failure, m_settings.force));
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
    for (Held& held : m_held) {
        if (held.isReported || !held.renewal.hasExpired()) {
            continue;
        }
        const Lease lease = held.job.lease();
        const Acknowledgement answer =
            co_await extendLease(m_session, m_queue, lease, m_settings.lease, m_settings.force);
        held.renewal.setRemainingTime(m_renewalInterval, Qt::PreciseTimer);
        if (!answer.accepted) {
            count(held, answer);
            held.stop.request_stop();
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
        m_nextLook.setRemainingTime(jobs.isEmpty() ? shortestSleep : 0ms, Qt::PreciseTimer);
    }
    for (const ClaimedJob& job : jobs) {
        begin(job);
    }
    if (!jobs.isEmpty()) {
        emit claimed();
    }
    co_return Done{};
}

Task<Done> Worker::lookAtQueue()
{
    if (m_nextClockReading.hasExpired()) {
        co_await m_session.clock.synchronize();
        m_nextClockReading.setRemainingTime(clockInterval);
    }
    // The leases are read on both sides, so that a job which changes lanes meanwhile is seen in one.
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
    if (m_settings.untilEmpty && !m_mayBeDue && m_held.empty() && firsts[0].size() + firsts[2].size() == 0) {
        m_isStopping = true;
    }
    const double nextEvent = std::min(firstDue > now ? firstDue : infiniteScore, firstRecovery);
    m_nextLook.setRemainingTime(std::max(realTimeOf(nextEvent - now, codec, longestSleep), shortestSleep),
                                Qt::PreciseTimer);
    co_return Done{};
}

Task<Done> Worker::rest(milliseconds longest)
{
    m_wakeUp = Completion<Done>();
    m_alarm.start(longest);
    const Completion<Done> woken = m_wakeUp;
    co_return co_await woken;
}

void Worker::begin(const ClaimedJob& job)
{
    Held& held = m_held.emplace_back();
    held.job = job;
    held.renewal.setRemainingTime(m_renewalInterval, Qt::PreciseTimer);
    if (m_isStopping) {
        held.outcome = fail(ErrorKind::Stopped, {});
        return;
    }
    held.work.start(m_handler(job, held.stop.get_token()), [this, &held](const Result<Done>& outcome) {
        held.outcome = outcome;
        // Through the event loop, so that jobs which end together are reported together.
        if (!m_alarm.isActive() || m_alarm.interval() > 0) {
            m_alarm.start(0ms);
        }
    });
}

void Worker::count(Held& held, const Acknowledgement& answer)
{
    held.isReported = true;
    const bool hasFailed = answer.ending == "failed";
    if (answer.ending == "done") {
        ++m_tally.done;
    } else if (hasFailed) {
        ++m_tally.failed;
    } else {
        ++(answer.ending == "released" ? m_tally.released : m_tally.lost);
    }
    // The job may be due again, or have been the last.
    if (!m_mayBeDue) {
        m_nextLook = QDeadlineTimer();
    }
    emit jobEnded(held.job, answer,
                  hasFailed && held.outcome && !*held.outcome ? held.outcome->error().cause : QString());
}

void Worker::meetTrouble(const Error& error)
{
    const bool isNew = !m_patience;
    if (isNew) {
        m_patience =
            QDeadlineTimer(m_settings.untilEmpty ? QDeadlineTimer(patience) : QDeadlineTimer::Forever);
    }
    if (passesByItself(error) && !m_patience->hasExpired() && (!m_isStopping || isNew)) {
        if (isNew) {
            emit troubled(error);
        }
        return;
    }
    // What cannot be reported now is left to run out.
    for (Held& held : m_held) {
        held.isReported = held.isReported || (m_isStopping && held.outcome);
    }
    m_endingError = m_endingError.value_or(error);
    if (!m_isStopping) {
        stop(0ms);
    }
}

milliseconds Worker::timeToNextTurn() const
{
    if (!m_isStopping && m_mayBeDue && freeSlots() > 0) {
        return 0ms;
    }
    qint64 millis = m_isStopping ? longestSleep.count() : m_nextLook.remainingTime();
    for (const Held& held : m_held) {
        if (!held.isReported) {
            millis = std::min(millis, held.outcome ? 0 : held.renewal.remainingTime());
        }
    }
    return milliseconds(millis);
}

} // namespace scoreline::queues
