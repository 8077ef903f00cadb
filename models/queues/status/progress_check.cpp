#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/status/queue_checks.h"
#include "models/queues/status/worker_reading.h"

namespace scoreline::queues {
namespace {

/// A wait that is worth a note, or a warning if something holds the jobs back, and one that always is.
constexpr Duration longWait = 5min;
constexpr Duration criticalWait = 1h;
constexpr qint64 criticalBacklog = 1000;
/// How long the next job may stay in place before that is suspect, depending on what is known of workers.
constexpr Duration patienceWithoutWorkers = 5s;
constexpr Duration patienceWithWorkers = 30s;
constexpr Duration defaultPollInterval = 2s;
/// A command waits for a second look only this long.
constexpr Duration maxRecheckPause = 5s;
constexpr Duration minGrowthTime = 1min;

class ProgressCheck {
public:
    explicit ProgressCheck(const QueueEvidence& evidence) : m_evidence(evidence), m_status(evidence.status)
    {
        const DescribedQueue& queue = evidence.queue;
        for (qsizetype lane = 0; lane < evidence.lanes.size(); ++lane) {
            const LaneReading& reading = evidence.lanes[lane];
            // An installation's waiting jobs are judged with their own queues.
            if (queue.lanes[lane].isReady && !queue.address.isInstallation()) {
                m_ready += reading.size.value_or(0);
                m_readyLane = lane;
                m_readyWait = reading.first ? evidence.ageOf(reading.first->readySince) : std::nullopt;
            } else if (queue.lanes[lane].meaning == Meaning::Due && reading.past && reading.past->earliest) {
                m_late += reading.past->lateCount;
                if (!m_earliest || reading.past->earliest->job.time < m_earliest->job.time) {
                    m_earliest = reading.past->earliest;
                }
            }
        }
        m_lateness = m_earliest ? evidence.ageOf(m_earliest->job.time) : std::nullopt;
        m_wait = std::max({m_readyWait, m_lateness,
                           m_ready > 0 ? std::optional(evidence.nextJobUnchangedFor) : std::nullopt})
                     .value_or(Duration());
    }

    ProgressVerdict run()
    {
        if (m_status.isPaused == true) {
            return {paused()};
        }
        if (m_ready == 0 && m_late == 0) {
            return {};
        }
        for (const auto check :
             {&ProgressCheck::checkMissingWorkers, &ProgressCheck::checkScheduler, &ProgressCheck::checkLimit,
              &ProgressCheck::checkIdleWorkers, &ProgressCheck::checkUnknownWorkers,
              &ProgressCheck::checkHungJobs, &ProgressCheck::checkBacklog}) {
            if (const std::optional<QueueProblem> found = std::invoke(check, this)) {
                return {found, m_recheckAfter};
            }
        }
        return {std::nullopt, m_recheckAfter};
    }

private:
    /// True if the next job has been there for this long. Asks for a second look if that would tell.
    bool isStuckFor(Duration patience)
    {
        if (m_ready == 0) {
            return true;
        }
        const Duration needed = m_readyWait >= patience ? Duration(secondLook) : patience;
        const Duration left = needed - m_evidence.nextJobUnchangedFor;
        if (left > 0s && left <= maxRecheckPause) {
            m_recheckAfter = std::max(m_recheckAfter, std::optional(left + 20ms));
        }
        return left <= 0s;
    }

    /// `waitingHeadline` has `%1` for "3 jobs are waiting".
    [[nodiscard]] QueueProblem problem(const QString& cause, Severity severity,
                                       const QString& waitingHeadline, QStringList explanation) const
    {
        QueueProblem found{.cause = cause, .severity = severity};
        if (m_ready > 0) {
            found.headline = waitingHeadline.arg(
                m_status.waiting ? countText(m_ready, tr("%1 job is waiting"), tr("%1 jobs are waiting"))
                                 : tr("%1 or more jobs are waiting").arg(countText(m_ready)));
            found.lane = m_readyLane;
            found.evidence.append({tr("Waiting"), countText(m_ready)});
            if (m_readyWait) {
                explanation.prepend(tr("The oldest has waited %1.").arg(durationText(*m_readyWait)));
            }
            if (const std::optional<JobSnapshot>& next = m_evidence.lanes[m_readyLane].first) {
                found.evidence.append({tr("Next"), m_evidence.jobText(*next)});
            }
        }
        if (m_earliest) {
            addOverdueJobs(found, explanation);
        }
        if (m_status.workers) {
            found.evidence.append({tr("Workers"), countText(*m_status.workers)});
        }
        if (m_evidence.isUnchecked("paused")) {
            explanation.append(tr("Cannot tell whether the queue is paused."));
        }
        explanation.removeAll(QString());
        found.explanation = explanation.join(u' ');
        return found;
    }

    void addOverdueJobs(QueueProblem& found, QStringList& explanation) const
    {
        const ScoreCodec codec = m_evidence.queue.codec;
        const QString overdue =
            tr("%1, the oldest by %2.")
                .arg(countText(m_late, tr("%1 job is overdue"), tr("%1 jobs are overdue")),
                     codec.lengthText(*m_status.now - *m_earliest->job.time));
        if (m_ready > 0) {
            explanation.append(overdue);
        } else {
            found.headline = overdue;
            found.lane = m_earliest->job.lane;
        }
        found.isOverdue = true;
        found.key = m_earliest->item.key;
        found.severity =
            std::max(found.severity, m_lateness >= criticalWait ? Severity::Critical : Severity::Warning);
        found.evidence << Fact{tr("Late"), countText(m_late)}
                       << Fact{tr("Oldest"), m_evidence.jobText(*m_earliest)};
        if (codec.isTime()) {
            found.evidence.append(
                {tr("Not counted"),
                 tr("up to %1 late").arg(durationText(m_evidence.queue.library->toleratedLateness))});
        }
    }

    /// For the sentences that a waiting queue's headline already has.
    [[nodiscard]] QString unlessWaiting(const QString& sentence) const
    {
        return m_ready > 0 ? QString() : sentence;
    }

    [[nodiscard]] Severity severityWithoutWorkers() const
    {
        return m_readyWait >= longWait || m_ready >= criticalBacklog ? Severity::Critical : Severity::Warning;
    }

    [[nodiscard]] QueueProblem paused() const
    {
        if (m_ready == 0 && m_late == 0) {
            return {"paused", Severity::Note, tr("The queue is paused."),
                    m_status.waiting ? tr("No job is waiting in it yet.")
                                     : tr("Cannot tell whether jobs are waiting in it.")};
        }
        return problem("paused", Severity::Warning, tr("The queue is paused, and %1."),
                       {unlessWaiting(tr("The queue is paused."))});
    }

    std::optional<QueueProblem> checkMissingWorkers()
    {
        // A scheduler of its own moves delayed jobs without any worker.
        if (m_status.workers != 0 || (m_ready == 0 && m_evidence.hasScheduler == false)) {
            return std::nullopt;
        }
        const bool isPlain = m_status.active.value_or(0) == 0 && m_readyWait >= patienceWithoutWorkers;
        const Duration poll =
            m_evidence.mayMissBusyWorkers() ? m_evidence.queue.library->pollInterval : Duration();
        if ((!isPlain || poll > 0s) && !isStuckFor(std::max<Duration>(poll, secondLook))) {
            return std::nullopt;
        }
        const bool hasOthers =
            !m_evidence.workerList.workers.isEmpty() && m_evidence.workerList.elsewhere.isEmpty();
        return problem("no-worker", severityWithoutWorkers(),
                       hasOthers ? tr("%1 and no worker takes from this queue.")
                                 : tr("%1 and no worker is connected."),
                       {hasOthers ? QString() : unlessWaiting(tr("No worker is connected.")),
                        missingWorkerReason(m_evidence, m_evidence.queue.address.name)});
    }

    std::optional<QueueProblem> checkScheduler()
    {
        if (m_late == 0 || m_evidence.hasScheduler != false) {
            return std::nullopt;
        }
        return problem("no-scheduler", Severity::Warning, tr("%1, and delayed jobs are not being moved."),
                       {missingSchedulerText(*m_evidence.queue.library),
                        m_status.workers == 0 ? tr("No worker is connected either.") : QString()});
    }

    std::optional<QueueProblem> checkLimit()
    {
        if (m_evidence.limit.isEmpty() || (m_evidence.isLimitUncertain && m_status.active > 0)) {
            return std::nullopt;
        }
        // A limit that lets jobs through is doing its work.
        const bool isLong = m_wait >= longWait || m_evidence.limitEndsIn >= 1min;
        if (!isStuckFor(secondLook) && !isLong && m_late == 0) {
            return std::nullopt;
        }
        return problem(m_evidence.limitCause, isLong ? Severity::Warning : Severity::Note,
                       m_evidence.isLimitUncertain ? tr("%1, probably for a rate limit.")
                                                   : tr("%1 because of a limit."),
                       {m_evidence.limit});
    }

    std::optional<QueueProblem> checkIdleWorkers()
    {
        if (m_status.workers.value_or(0) == 0 || m_status.active != 0 || m_ready == 0) {
            return std::nullopt;
        }
        const WorkerState& workers = m_evidence.workers;
        QList<QByteArray> busy = workers.otherQueues;
        busy.removeIf([&](const QByteArray& queue) {
            return !workers.areAllBusy && !m_evidence.busyNeighbours.contains(queue);
        });
        if (!isStuckFor(busy.isEmpty() ? patienceWithWorkers : longWait)) {
            return std::nullopt;
        }
        if (!busy.isEmpty()) {
            return problem("starved", Severity::Warning, tr("%1 while their workers serve other queues."),
                           {tr("None of this queue's jobs is active. Its workers are busy with %1.")
                                .arg(queueNamesText(busy))});
        }
        QueueProblem found =
            problem("idle-workers", severityWithoutWorkers(), tr("%1 and the workers take none."),
                    {countText(*m_status.workers, tr("%1 worker is listed, but no job is active."),
                               tr("%1 workers are listed, but no job is active."))});
        if (m_evidence.isUnchecked("paused") || m_evidence.isUnchecked("rate-limited")) {
            found.remedy =
                tr("Before you restart the workers, find out whether the queue is paused or at a limit.");
        }
        return found;
    }

    std::optional<QueueProblem> checkUnknownWorkers()
    {
        const bool areAllIdle = m_evidence.workerList.areAllIdle;
        if (!areAllIdle && (m_status.workers || m_status.active > 0)) {
            return std::nullopt;
        }
        if (m_ready == 0) {
            return problem(
                "no-worker", Severity::Warning, {},
                {m_status.active ? tr("No job is active, so probably no worker is running.") : QString()});
        }
        const Duration poll = m_evidence.queue.library->pollInterval;
        const bool mayBeBusy =
            !areAllIdle && (!m_evidence.busyNeighbours.isEmpty() ||
                            (!m_status.active && m_evidence.queue.laneOf(JobState::Claimed) >= 0));
        if (!isStuckFor(mayBeBusy ? longWait : (poll > 0s ? poll : defaultPollInterval))) {
            return std::nullopt;
        }
        QString reason = tr("Probably no worker is running.");
        if (areAllIdle) {
            reason = tr("Every worker is waiting for a job, so none listens to this queue.");
        } else if (!m_evidence.busyNeighbours.isEmpty()) {
            reason = tr("Workers are busy with %1. They do not serve this queue, or serve it last.")
                         .arg(queueNamesText(m_evidence.busyNeighbours));
        }
        return problem("no-worker", severityWithoutWorkers(), tr("%1 and none is being taken."), {reason});
    }

    std::optional<QueueProblem> checkHungJobs()
    {
        const qsizetype lane = m_evidence.queue.laneOf(JobState::Claimed);
        const QList<JobSnapshot> active = m_evidence.lanes.value(lane).sample.jobs;
        if (m_wait < longWait || active.isEmpty() || m_status.active != active.size()) {
            return std::nullopt;
        }
        Duration shortest = Duration::max();
        for (const JobSnapshot& job : active) {
            shortest = std::min(shortest, m_evidence.ageOf(job.job.claimedAt).value_or(Duration()));
        }
        if (shortest < criticalWait) {
            return std::nullopt;
        }
        QueueProblem found =
            problem("hung-jobs", Severity::Warning, tr("%1 behind jobs that do not finish."),
                    {tr("Every active job has been running for at least %1.").arg(durationText(shortest))});
        found.evidence.append(
            {tr("Active"),
             tr("%1, such as %2").arg(countText(active.size()), previewText(active.first().job.id, 60))});
        return found;
    }

    [[nodiscard]] QString activityText() const
    {
        if (!m_evidence.workerList.silence.isEmpty() || m_status.active.value_or(0) == 0) {
            return m_evidence.workerList.silence;
        }
        return countText(*m_status.active, tr("%1 job is active."), tr("%1 jobs are active."));
    }

    std::optional<QueueProblem> checkBacklog()
    {
        const std::optional<WaitingTrend>& trend = m_status.trend;
        const bool isGrowing = trend && trend->perSecond > 0 && trend->observed >= minGrowthTime &&
                               (m_wait >= minGrowthTime || (!m_readyWait && m_ready >= criticalBacklog));
        const bool isDraining = trend && trend->emptyIn;
        if (m_late == 0 && !isGrowing && (isDraining || m_wait < longWait)) {
            return std::nullopt;
        }
        QString reason = activityText();
        if (m_late > 0 && !m_evidence.latenessReason.isEmpty()) {
            reason = m_evidence.latenessReason;
        } else if (m_late > 0 && m_status.active.value_or(0) == 0 && m_status.workers > 0) {
            return problem(m_evidence.queue.library->remedies.contains("no-scheduler") ? "no-scheduler"
                                                                                       : "idle-workers",
                           Severity::Warning, tr("%1, and delayed jobs are not being moved."),
                           {tr("Workers are connected, but they do not move the jobs that are due.")});
        }
        if (isGrowing) {
            reason += u' ' + tr("The backlog has grown by %1 for %2.")
                                 .arg(rateText(trend->perSecond), durationText(trend->observed));
        }
        const bool isSilent = !m_evidence.workerList.silence.isEmpty();
        const QString steady = isSilent ? tr("%1 and none is being taken.") : tr("%1 for busy workers.");
        QueueProblem found = problem(
            "backlog", isGrowing || isSilent || m_wait >= criticalWait ? Severity::Warning : Severity::Note,
            isGrowing ? tr("%1, and jobs arrive faster than they finish.") : steady, {reason.trimmed()});
        if (m_late > 0 && !m_evidence.latenessReason.isEmpty()) {
            found.remedy = m_evidence.queue.library->remedyFor("retry-flood", m_evidence.queue.address);
        }
        return found;
    }

    const QueueEvidence& m_evidence;
    const QueueStatus& m_status;
    qint64 m_ready = 0;
    qsizetype m_readyLane = 0;
    std::optional<Duration> m_readyWait;
    qint64 m_late = 0;
    std::optional<JobSnapshot> m_earliest;
    std::optional<Duration> m_lateness;
    /// The longest wait that is known, from the jobs or from earlier reads.
    Duration m_wait{};
    std::optional<Duration> m_recheckAfter;
};

} // namespace

ProgressVerdict checkProgress(const QueueEvidence& evidence)
{
    return ProgressCheck(evidence).run();
}

} // namespace scoreline::queues
