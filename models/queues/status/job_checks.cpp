#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/status/common_error.h"
#include "models/queues/status/queue_checks.h"

namespace scoreline::queues {
namespace {

constexpr qint64 minRetries = 100;
constexpr Duration minStarvation = 15min;
constexpr qint64 minKeptJobs = 10'000;
constexpr std::chrono::days longKept{7};
constexpr qint64 muchMemory = qint64{256} * 1024 * 1024;

std::optional<QueueProblem> checkRetries(const QueueEvidence& evidence, qsizetype lane)
{
    const LibraryLane& layout = evidence.queue.lanes[lane];
    const qint64 total = evidence.lanes[lane].size.value_or(0);
    const QList<JobSnapshot>& sampled = evidence.lanes[lane].sample.jobs;
    QList<JobSnapshot> retries = sampled;
    retries.removeIf([&](const JobSnapshot& job) {
        // Celery keeps a retry among the unacknowledged tasks until its ETA.
        const bool isWaiting = job.job.state == JobState::Scheduled || job.fields.has("due");
        return !layout.holdsOnlyRetries && (job.job.attempt == 0 || !isWaiting);
    });
    if (retries.isEmpty() || 2 * retries.size() < sampled.size() ||
        total * retries.size() / sampled.size() < minRetries) {
        return std::nullopt;
    }
    QueueProblem problem{
        .cause = "retry-flood",
        .headline = layout.holdsOnlyRetries
                        ? tr("%1 jobs are waiting to be retried.").arg(countText(total))
                        : tr("Of the next %1 of %2 delayed jobs, %3 are retries.")
                              .arg(countText(sampled.size()), countText(total), countText(retries.size())),
        .evidence = {{layout.title, countText(total)}},
        .key = layout.shown.key.value_or(QByteArray()),
        .lane = lane};
    addCommonError(problem, retries, *evidence.queue.library);
    return problem;
}

std::optional<QueueProblem> checkKeptJobs(const QueueEvidence& evidence, qsizetype lane)
{
    const LibraryLane& layout = evidence.queue.lanes[lane];
    const LaneSample& sample = evidence.lanes[lane].sample;
    const bool isPurged = layout.meaning == Meaning::Purge && layout.state == JobState::Done;
    const qint64 count = std::min(evidence.lanes[lane].size.value_or(0),
                                  isPurged ? sample.keptForEver : std::numeric_limits<qint64>::max());
    if (layout.isTrimmed || count < minKeptJobs) {
        return std::nullopt;
    }
    const std::optional<Duration> age = evidence.ageOf(sample.oldest);
    const qint64 bytes = count * sample.bytesPerJob.value_or(0);
    // Younger jobs may yet be trimmed by age.
    if (age && *age < longKept && bytes < muchMemory) {
        return std::nullopt;
    }
    const QString jobs = layout.state == JobState::Done ? tr("%1 finished jobs") : tr("%1 failed jobs");
    QueueProblem problem{.cause = "never-trimmed",
                         .severity =
                             age || isPurged || bytes >= muchMemory ? Severity::Warning : Severity::Note,
                         .headline = age ? tr("%1, up to %2 old, have not been removed.")
                                               .arg(jobs.arg(countText(count)), durationText(*age))
                                         : tr("%1 have not been removed.").arg(jobs.arg(countText(count))),
                         .evidence = {{layout.title, countText(count)}},
                         .key = layout.shown.key.value_or(QByteArray()),
                         .lane = lane};
    if (sample.bytesPerJob) {
        problem.explanation = tr("With their records they take about %1.").arg(byteSizeText(bytes));
        problem.evidence.append({tr("Each job"), tr("about %1").arg(byteSizeText(*sample.bytesPerJob))});
    }
    return problem;
}

std::optional<QueueProblem> checkStarvation(const QueueEvidence& evidence, qsizetype lane)
{
    const LaneReading& reading = evidence.lanes[lane];
    const std::optional<Duration> nextWait =
        reading.first ? evidence.ageOf(reading.first->readySince) : std::nullopt;
    const JobSnapshot* oldest = nullptr;
    for (const JobSnapshot& job : reading.sample.ends) {
        if (job.readySince && (oldest == nullptr || job.readySince < oldest->readySince)) {
            oldest = &job;
        }
    }
    const std::optional<Duration> wait =
        oldest != nullptr ? evidence.ageOf(oldest->readySince) : std::nullopt;
    const bool isServed = evidence.status.workers != 0 && evidence.status.isPaused != true;
    if (!isServed || !nextWait || !wait || *wait - *nextWait < minStarvation) {
        return std::nullopt;
    }
    return QueueProblem{
        .cause = "starved",
        .headline = tr("The job %1 has waited %2 while newer jobs go first.")
                        .arg(previewText(oldest->job.id, 60), durationText(*wait)),
        .explanation =
            tr("By priority it comes after jobs that are newer than it, so it runs only once none of "
               "those is left. The next of %1 other waiting jobs has waited only %2.")
                .arg(countText(reading.size.value_or(1) - 1), durationText(*nextWait)),
        .evidence = {{tr("Starved"), evidence.jobText(*oldest)},
                     {tr("In"), previewText(oldest->item.key)},
                     {tr("Next"), evidence.jobText(*reading.first)}},
        .jobId = oldest->job.id,
        .lane = lane};
}

std::optional<QueueProblem> checkActiveJobs(const QueueEvidence& evidence, qsizetype lane)
{
    const LibraryLane& layout = evidence.queue.lanes[lane];
    const PastJobs expired = evidence.lanes[lane].past.value_or(PastJobs());
    const qint64 active = evidence.status.active.value_or(0);
    const bool hasNoWorker = evidence.status.workers == 0;
    QueueProblem problem{.cause = "lease-expired", .lane = lane};
    if (hasNoWorker) {
        problem.explanation = tr("No worker is connected, so nothing will recover them.");
    }
    if (expired.earliest) {
        problem.headline =
            tr("%1 and not been recovered, the oldest %2.")
                .arg(countText(expired.lateCount, tr("%1 lease has expired"), tr("%1 leases have expired")),
                     evidence.relativeText(*expired.earliest->job.time));
        problem.evidence = {{tr("Expired"), countText(expired.lateCount)},
                            {tr("Oldest"), evidence.jobText(*expired.earliest)}};
        problem.key = evidence.queue.address.library == ownLibrary ? QByteArray() : *layout.shown.key;
    } else if (!evidence.stalledJobs.isEmpty()) {
        problem.headline =
            countText(evidence.stalledJobs.size(), tr("%1 active job has lost its lock, so it is stalled."),
                      tr("%1 active jobs have lost their locks, so they are stalled."));
        problem.jobId = evidence.stalledJobs.first();
        problem.evidence = {{tr("Stalled"), countText(evidence.stalledJobs.size())},
                            {tr("Active"), countText(active)},
                            {tr("Longest active"), tr("job %1").arg(previewText(*problem.jobId, 60))}};
    } else if (hasNoWorker && active > 0 && !evidence.queue.library->workerCommand.isEmpty()) {
        problem.headline = countText(active, tr("%1 job is active, but no worker holds it."),
                                     tr("%1 jobs are active, but no worker holds them."));
        problem.evidence = {{layout.title, countText(active)}};
    } else {
        return std::nullopt;
    }
    return problem;
}

} // namespace

QList<QueueProblem> checkJobs(const QueueEvidence& evidence)
{
    QList<std::optional<QueueProblem>> verdicts;
    for (qsizetype lane = 0; lane < evidence.lanes.size(); ++lane) {
        const LibraryLane& layout = evidence.queue.lanes[lane];
        if (layout.isReady) {
            verdicts << checkStarvation(evidence, lane);
        } else if (layout.state == JobState::Claimed) {
            verdicts << checkActiveJobs(evidence, lane) << checkRetries(evidence, lane);
        } else if (layout.meaning == Meaning::Due) {
            verdicts << checkRetries(evidence, lane);
        } else if (layout.state == JobState::Dead) {
            verdicts << checkFailures(evidence, evidence.lanes[lane], lane) << checkKeptJobs(evidence, lane);
        } else if (layout.state == JobState::Done) {
            verdicts << checkKeptJobs(evidence, lane);
        }
    }
    if (evidence.failuresElsewhere) {
        verdicts << checkFailures(evidence, *evidence.failuresElsewhere, std::nullopt);
    }
    verdicts.removeIf([](const std::optional<QueueProblem>& verdict) { return !verdict; });
    return mapped(verdicts, [](const std::optional<QueueProblem>& verdict) { return *verdict; });
}

} // namespace scoreline::queues
