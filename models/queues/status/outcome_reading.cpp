#include "models/queues/status/outcome_reading.h"

#include "models/base/async/concurrent_task.h"
#include "models/queues/status/job_records.h"

namespace scoreline::queues {
namespace {

constexpr qint64 failuresRead = 20;
constexpr qint64 completionsRead = 200;

/// How long after finishing a job is purged. It is 0 in a lane of finish times, and nullopt if not known.
Task<std::optional<double>> readTimeKept(QueueReader& reader, DescribedQueue queue, JobSnapshot job)
{
    if (queue.lanes[*job.job.lane].meaning != Meaning::Purge) {
        co_return std::optional(0.0);
    }
    const QList<JobSnapshot> alone{job};
    const QList<JobSnapshot> described = co_await readRecords(reader, queue, alone, Depth::Row);
    const std::optional<double> finished = described.first().fields.time("finished");
    const bool areBothKnown = finished && job.job.time;
    co_return areBothKnown ? std::optional(*job.job.time - *finished) : std::nullopt;
}

/// The earliest first.
QList<double> finishTimesOf(const QList<JobSnapshot>& jobs, double timeKept)
{
    return mapped(jobs, [=](const JobSnapshot& job) { return job.job.time.value_or(0) - timeKept; });
}

} // namespace

Task<KeptOutcomes> readKeptOutcomes(QueueReader& reader, DescribedQueue queue, double now)
{
    const qsizetype done = queue.laneOf(JobState::Done);
    const qsizetype dead = queue.laneOf(JobState::Dead);
    KeptOutcomes kept;
    if (done < 0 || dead < 0 || !queue.lanes[done].meaning || !queue.codec.isTime()) {
        co_return kept;
    }
    const BackingKey completedKey = queue.lanes[done].backingKeys.first();
    const BackingKey failedKey = queue.lanes[dead].backingKeys.first();
    ReadBatch batch;
    batch.request("failed", failedKey.readLast(minFailuresCompared));
    batch.request("oldest", completedKey.readFirst(1));
    if (!queue.library->idCounter.isEmpty()) {
        batch.request("added", Command("GET", queue.key(queue.library->idCounter)));
    }
    const BatchReplies ends = co_await reader.readUnmeasured(batch);
    if (const std::optional<double> added = ends.at("added").score()) {
        kept.everAdded = wholeNumber(added);
    }
    const QList<JobSnapshot> failures = snapshotsIn(queue, dead, ends.at("failed"));
    const QList<JobSnapshot> oldest = snapshotsIn(queue, done, ends.at("oldest"));
    const double periodStart = now - queue.codec.lengthOf(Duration(recentPeriod));
    if (failures.size() < minFailuresCompared || oldest.isEmpty() ||
        failures.first().job.time < periodStart) {
        co_return kept;
    }

    const Origin origin = co_await currentOrigin();
    ConcurrentTask<std::optional<double>> failedKept(readTimeKept(reader, queue, failures.last()), origin);
    ConcurrentTask<std::optional<double>> completedKept(readTimeKept(reader, queue, oldest.first()), origin);
    batch.request("failed", failedKey.readLast(failuresRead));
    batch.request("completed", completedKey.readLast(completionsRead));
    const BatchReplies newest = co_await reader.readUnmeasured(batch);
    const std::optional<double> failedFor = co_await failedKept.join();
    const std::optional<double> completedFor = co_await completedKept.join();
    if (!failedFor || !completedFor || newest.at("failed").size() == 0 ||
        newest.at("completed").size() == 0) {
        co_return kept;
    }
    const QList<double> failed = finishTimesOf(snapshotsIn(queue, dead, newest.at("failed")), *failedFor);
    const QList<double> completed =
        finishTimesOf(snapshotsIn(queue, done, newest.at("completed")), *completedFor);
    // No job that completed within the time for which it is kept has been purged.
    const double notPurgedSince = now - *completedFor;
    kept.completedSince = std::min(finishTimesOf(oldest, *completedFor).first(), notPurgedSince);
    const double start =
        std::max({periodStart, failed.first(),
                  completed.size() < completionsRead ? std::min(completed.first(), notPurgedSince)
                                                     : completed.first()});
    // Purge times are whole seconds, so a success just before the start may have come after it.
    const double slack = *completedFor > 0 ? queue.codec.lengthOf(Duration(2s)) : 0;
    kept.latest = {.failed = std::ranges::count_if(failed, [=](double time) { return time >= start; }),
                   .completed =
                       std::ranges::count_if(completed, [=](double time) { return time >= start - slack; })};
    co_return kept;
}

} // namespace scoreline::queues
