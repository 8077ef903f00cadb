#include "models/queues/status/failure_share.h"

namespace scoreline::queues {
namespace {

/// Fewer outcomes than this cannot show that failures are rare.
constexpr qint64 minOutcomesForShare = 50;

bool isConclusive(const Outcomes& outcomes)
{
    return outcomes.finished() >= minOutcomesForShare ||
           (outcomes.failed >= minFailuresCompared && outcomes.areMostFailed());
}

std::optional<Outcomes> outcomesOfPeriod(const QueueEvidence& evidence, const RecentFailures& failures)
{
    const qsizetype lane = evidence.queue.laneOf(JobState::Done);
    const LaneReading done = evidence.lanes.value(lane);
    if (done.size.value_or(0) == 0) {
        return std::nullopt;
    }
    const std::optional<Meaning> meaning = evidence.queue.lanes[lane].meaning;
    // Sets without times are compared whole, and so is one whose jobs are purged soon.
    const std::optional<qint64> completed = meaning == Meaning::Finished ? done.sample.recent : *done.size;
    if (!completed) {
        return std::nullopt;
    }
    const Outcomes outcomes{failures.count, *completed};
    const std::optional<double>& since = evidence.outcomes.kept.completedSince;
    const bool areAllKept = !meaning || (since && since <= failures.first && !failures.mayHideSuccesses &&
                                         evidence.outcomes.logged.completed <= 2 * *completed);
    // Successes that were removed would only lower the share.
    return areAllKept || outcomes.areFailuresRare() ? std::optional(outcomes) : std::nullopt;
}

std::optional<Outcomes> outcomesByIds(const RecentFailures& failures)
{
    QList<qint64> ids = mapped(failures.sample, [](const JobSnapshot& job) {
        return job.fields.has("own_id") || job.recordFailure ? 0 : job.job.id.toLongLong();
    });
    std::ranges::sort(ids);
    if (ids.value(0) <= 0) {
        return std::nullopt;
    }
    return Outcomes{failures.count, std::max<qint64>(ids.last() - ids.first() + 1 - failures.count, 0)};
}

} // namespace

RecentFailures::RecentFailures(const QueueEvidence& evidence, const LaneReading& reading,
                               std::optional<qsizetype> lane)
{
    const bool isScoreFinishTime = !lane || evidence.queue.lanes[*lane].meaning == Meaning::Finished;
    for (const JobSnapshot& job : reading.sample.jobs) {
        const std::optional<double> time =
            isScoreFinishTime ? job.job.time
                              : job.fields.time(job.fields.has("finished") ? "finished" : "added");
        newest = std::max(newest, time);
        if (evidence.ageOf(time).value_or(Duration::max()) <= recentPeriod) {
            sample.append(job);
            first = std::min(first.value_or(*time), *time);
        }
    }
    if (sample.isEmpty()) {
        return;
    }
    const qint64 total = reading.size.value_or(0);
    first = reading.sample.firstRecent ? reading.sample.firstRecent : first;
    count = std::min(reading.sample.recent.value_or(total), total);
    const std::optional<double> cap = sample.first().fields.number("failures_kept");
    areCapped = count == total && cap && total >= wholeNumber(cap);
    mayHideSuccesses = std::ranges::any_of(sample, [](const JobSnapshot& job) {
        return job.recordFailure || job.fields.text("successes_kept") == "true" ||
               job.fields.number("successes_kept") == 0;
    });
}

FailureShares::FailureShares(const QueueEvidence& evidence, const RecentFailures& failures)
    : ofPeriod(outcomesOfPeriod(evidence, failures))
{
    const RecentOutcomes& outcomes = evidence.outcomes;
    if (isConclusive(outcomes.logged)) {
        latest = outcomes.logged;
    } else if (isConclusive(outcomes.kept.latest) && !failures.mayHideSuccesses) {
        latest = outcomes.kept.latest;
    }
    if (const std::optional<qint64> added = outcomes.kept.everAdded) {
        byIds = outcomesByIds(failures);
        const qint64 completed = evidence.lanes.value(evidence.queue.laneOf(JobState::Done)).size.value_or(0);
        ofAllTime = {failures.count, std::max(*added - evidence.status.jobs, qint64{0}) + completed};
    }
}

} // namespace scoreline::queues
