#include "models/limiters/testing/test_record.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <cmath>

namespace scoreline::limiters {

Result<TestedRule> TestedRule::make(qint64 limit, const Span& window, std::optional<qint64> burst,
                                    std::optional<Algorithm> algorithm)
{
    for (const qint64 count : {limit, burst.value_or(1)}) {
        if (count < 1 || count > maxTestedLimit) {
            return fail(ErrorKind::BadInput, tr("A limit of %1 cannot be tested.").arg(countText(count)),
                        tr("Set the limiter to a limit from 1 to %1.").arg(countText(maxTestedLimit)));
        }
    }
    if (const Result<double> width = ScoreCodec().lengthOf(window); !width) {
        return fail(width.error());
    }
    const Duration length = std::chrono::round<std::chrono::milliseconds>(std::get<Duration>(window));
    if (length < minTestedWindow || length > maxTestedWindow) {
        return fail(ErrorKind::BadInput, tr("A window of %1 cannot be tested.").arg(spanText(window)),
                    tr("A test takes about three windows. Set the limiter to a window from %1 to %2.")
                        .arg(spanText(minTestedWindow), spanText(maxTestedWindow)));
    }
    if (burst && algorithm && !hasBurst(*algorithm)) {
        return fail(ErrorKind::BadInput, tr("Only a token bucket and GCRA have a burst."),
                    tr("Leave out the burst, or choose one of those."));
    }
    return TestedRule{limit, length, burst, burst ? algorithm.value_or(Algorithm::TokenBucket) : algorithm};
}

QString scenarioName(Scenario scenario)
{
    return QStringList{"limit", "race", "boundary", "retries", "idle"}.at(static_cast<qsizetype>(scenario));
}

QString scenarioTitle(Scenario scenario)
{
    return QStringList{tr("To the limit"), tr("Race"), tr("Boundary"), tr("Retries"), tr("Idling")}.at(
        static_cast<qsizetype>(scenario));
}

double TestRecord::boundaryAfter(double time) const
{
    return (std::floor((startedAt + time) / rule.width()) + 1) * rule.width() - startedAt;
}

bool TestRecord::crossesBoundary(const ScenarioRun& run) const
{
    if (run.requests.isEmpty()) {
        return false;
    }
    const double start = std::ranges::min(run.requests, {}, &TestRequest::start).start;
    const double margin = rule.tolerance() / 4;
    return boundaryAfter(start - margin) <= run.requests.last().end + margin;
}

const ScenarioRun* TestRecord::lastRunOf(Scenario scenario) const
{
    const auto found = std::find_if(runs.rbegin(), runs.rend(), [scenario](const ScenarioRun& run) {
        return run.scenario == scenario && !run.requests.isEmpty();
    });
    return found != runs.rend() ? &*found : nullptr;
}

qint64 TestRecord::measuredCapacity() const
{
    const ScenarioRun* inTurn = lastRunOf(Scenario::Limit);
    if (inTurn == nullptr || inTurn->denied() == 0) {
        return rule.capacity();
    }
    // If fewer get through at once than one after another, the limiter was already freeing slots.
    const auto atOnce = std::ranges::find(runs, Scenario::Race, &ScenarioRun::scenario);
    const bool isFreeing =
        atOnce != runs.end() && atOnce->denied() > 0 && atOnce->allowed() < inTurn->allowed();
    return isFreeing ? std::min(inTurn->allowed(), rule.capacity()) : inTurn->allowed();
}

bool TestRecord::sharesOneLimit() const
{
    return std::ranges::any_of(runs, [this](const ScenarioRun& run) {
        if (run.scenario == Scenario::Limit || run.requests.isEmpty()) {
            return false;
        }
        // Whatever the races, one of its requests comes first.
        return run.scenario == Scenario::Race ? run.allowed() == 0 && (&run != &runs.last() || keys)
                                              : !run.requests.first().allowed;
    });
}

qint64 TestRecord::requestCount() const
{
    return std::accumulate(runs.begin(), runs.end(), qint64{0},
                           [](qint64 sum, const ScenarioRun& run) { return sum + run.requests.size(); });
}

} // namespace scoreline::limiters
