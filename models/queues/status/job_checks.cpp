#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/status/queue_checks.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

/// Failures in the recent period. More are needed where successes cannot be counted beside them.
constexpr qint64 minFailures = 20;
constexpr qint64 minFailuresAlone = 50;
constexpr qint64 criticalFailures = 100;
constexpr qint64 minPercentFailed = 10;
constexpr qint64 minOldFailures = 100;
constexpr qint64 minRetries = 100;
constexpr Duration minStarvation = 15min;
constexpr qint64 minKeptJobs = 10'000;
constexpr std::chrono::days longKept{7};
constexpr qint64 muchMemory = qint64{256} * 1024 * 1024;

/// The commonest value that is not empty, an example job that has it, and its number.
struct Commonest {
    template <typename ValueOf>
    Commonest(const QList<JobSnapshot>& jobs, ValueOf valueOf)
    {
        QHash<QByteArray, qint64> counts;
        for (const JobSnapshot& snapshot : jobs) {
            const QByteArray value = valueOf(snapshot.job);
            if (!value.isEmpty() && ++counts[value] > count) {
                count = counts[value];
                example = snapshot.job;
            }
        }
    }

    qint64 count = 0;
    Job example;
};

/// Adds what the sampled jobs have in common, and the remedy of a well-known error.
void addCommonError(QueueProblem& problem, const QList<JobSnapshot>& jobs, const LibraryDescription& library)
{
    const Commonest error(jobs, [](const Job& job) { return errorPattern(job.lastError); });
    const Commonest name(jobs, [](const Job& job) { return job.name; });
    const qint64 shared = error.count > 0 ? error.count : name.count;
    if (shared == 0) {
        return;
    }
    const QString some = shared == jobs.size()
                             ? tr("All %1 sampled").arg(countText(shared))
                             : tr("%1 of %2 sampled").arg(countText(shared), countText(jobs.size()));
    const QString jobName = previewText(name.example.name, 60);
    const QString text = errorLine(error.example.lastError);
    QString sentence = tr("%1 share one error: “%2”.").arg(some, text);
    if (error.count == 0) {
        sentence = tr("%1 are %2.").arg(some, jobName);
    } else if (name.count == jobs.size()) {
        sentence = tr("%1 are %2, failing with “%3”.").arg(some, jobName, text);
    } else if (shared == 1) {
        sentence = tr("Their errors differ. One is “%1”.").arg(text);
    }
    problem.explanation = (sentence + u' ' + problem.explanation).trimmed();
    problem.jobId = (error.count > 0 ? error : name).example.id;
    problem.evidence.append({tr("Example"), tr("job %1").arg(previewText(*problem.jobId, 60))});
    for (const auto& [part, remedy] : library.knownErrors) {
        if (2 * error.count > jobs.size() && error.example.lastError.contains(part)) {
            problem.remedy = remedy;
        }
    }
}

std::optional<double> failureTimeOf(const JobSnapshot& job, bool isItsScore)
{
    if (isItsScore) {
        return job.job.time;
    }
    return job.fields.time(job.fields.has("finished") ? "finished" : "added");
}

/// The jobs that completed in the same period as the failures, or nullopt if the library keeps none.
std::optional<qint64> completedBeside(const QueueEvidence& evidence, bool isRecentOnly)
{
    const LaneReading done = evidence.lanes.value(evidence.queue.laneOf(JobState::Done));
    if (done.size.value_or(0) == 0) {
        return std::nullopt;
    }
    return isRecentOnly && done.sample.recent ? done.sample.recent : valueOf(done.size);
}

std::optional<QueueProblem> checkFailures(const QueueEvidence& evidence, const LaneReading& reading,
                                          std::optional<qsizetype> lane)
{
    const LaneSample& sample = reading.sample;
    const qint64 total = reading.size.value_or(0);
    const bool hasFailureTimes = !lane || evidence.queue.lanes[*lane].meaning == Meaning::Finished;
    std::optional<double> newest;
    QList<JobSnapshot> recentJobs;
    for (const JobSnapshot& job : sample.jobs) {
        newest = std::max(newest, failureTimeOf(job, hasFailureTimes));
        if (evidence.ageOf(failureTimeOf(job, hasFailureTimes)).value_or(Duration::max()) <= recentPeriod) {
            recentJobs.append(job);
        }
    }
    const qint64 recent = recentJobs.isEmpty() ? 0 : std::min(sample.recent.value_or(total), total);
    const std::optional<qint64> completed = completedBeside(evidence, sample.recent.has_value());
    const qint64 finished = recent + completed.value_or(0);
    const bool isFlood =
        recent >= (completed ? minFailures : minFailuresAlone) && recent * 100 >= finished * minPercentFailed;
    if (!isFlood && (total < minOldFailures || recent > 0)) {
        return std::nullopt;
    }
    QueueProblem problem{.cause = "failing",
                         .evidence = {{tr("Failed"), countText(total)}},
                         .key = lane ? evidence.queue.lanes[*lane].shown.key.value_or(QByteArray())
                                     : QByteArray(),
                         .lane = lane};
    if (!isFlood) {
        problem.severity = Severity::Note;
        problem.headline = tr("%1 failed jobs are kept.").arg(countText(total));
        problem.explanation =
            newest ? tr("The newest is from %1.").arg(evidence.relativeText(*newest)) : QString();
    } else if (!sample.recent) {
        problem.headline = tr("%1 jobs have failed, some in the last hour.").arg(countText(total));
    } else if (sample.isPeriodBeforeNewest) {
        problem.headline = tr("%1 jobs failed within an hour, the last %2.")
                               .arg(countText(recent), evidence.relativeText(*newest));
    } else {
        problem.headline = tr("%1 jobs failed in the last hour.").arg(countText(recent));
        if (evidence.ageOf(sample.firstRecent) < recentPeriod - 5min && sample.firstRecent) {
            problem.explanation = tr("It began %1.").arg(evidence.relativeText(*sample.firstRecent));
        }
    }
    if (isFlood && recent >= criticalFailures && 2 * recent >= finished) {
        problem.severity = Severity::Critical;
    }
    if (isFlood && completed) {
        problem.evidence.append({tr("Completed and kept"), countText(*completed)});
    }
    addCommonError(problem, isFlood ? recentJobs : sample.jobs, *evidence.queue.library);
    return problem;
}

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

QByteArray errorPattern(const QByteArray& error)
{
    static const QRegularExpression variable(R"([\w.:-]*\d[\w.:-]*)");
    return errorLine(error).replace(variable, "#").toUtf8();
}

} // namespace scoreline::queues
