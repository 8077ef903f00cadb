#include "models/health/capacity/assessment.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/cleanup_runs.h"

namespace scoreline::health {

using namespace history;

namespace {

constexpr qint64 membersInAPage = 100;
/// A few members over a few seconds are too little to compute a rate.
constexpr qint64 minArrivals = 20;
constexpr std::chrono::minutes minFlowDuration{1};

Measurement measured(Figure figure, double value, const QString& how, const QString& form = "%1")
{
    return {.value = value, .text = form.arg(figureText(figure, value)), .how = how};
}

Measurement unmeasured(const QString& why)
{
    return {.text = tr("not measured"), .how = why};
}

Measurement peakMembers(const QList<Sample>& samples)
{
    const qint64 maximum = std::ranges::max_element(samples, {}, &Sample::members)->members;
    return measured(Figure::MaxMembers, static_cast<double>(maximum),
                    samples.size() == 1 ? tr("The current member count.")
                                        : tr("The highest count over %1. The current count is %2.")
                                              .arg(durationText(samples.last().time - samples.first().time),
                                                   countText(samples.last().members)));
}

/// The median growth rate between cleanups. With fewer than two cleanups, the rate over all samples.
std::optional<double> riseBetween(const QList<Cleanup>& cleanups, const QList<Sample>& samples)
{
    QList<double> rates;
    for (qsizetype index = 1; index < cleanups.size(); ++index) {
        const Sample& low = samples[cleanups[index - 1].trough];
        const Sample& high = samples[cleanups[index].peak];
        if (high.time > low.time) {
            rates.append(static_cast<double>(high.members - low.members) / secondsOf(high.time - low.time));
        }
    }
    if (const Duration length = samples.last().time - samples.first().time;
        rates.isEmpty() && length >= minFlowDuration) {
        qint64 gained = samples.last().members - samples.first().members;
        for (const Cleanup& cleanup : cleanups) {
            gained += cleanup.removed;
        }
        rates.append(static_cast<double>(gained) / secondsOf(length));
    }
    std::sort(rates.begin(), rates.end());
    return rates.isEmpty() ? std::nullopt : std::optional(rates[rates.size() / 2]);
}

Measurement insertRate(const Assessment& known, std::optional<double> rise)
{
    const std::optional<Growth>& growth = known.forecast.growth;
    const double trend = growth && growth->isSteady ? growth->membersPerSecond : 0;
    const double net = std::max(trend, rise.value_or(0));
    // If the scores imply a far lower rate than the counts do, they are not insertion times.
    if (const std::optional<MemberFlow>& flow = known.reading.arrivals;
        flow && (flow->members >= minArrivals || flow->length >= minFlowDuration) &&
        flow->perSecond() >= net / 2) {
        return measured(Figure::InsertRate, flow->perSecond(),
                        tr("%1 added in the last %2, assuming that scores are insertion times.")
                            .arg(membersText(flow->members), durationText(flow->length)));
    }
    if (net > 0) {
        Measurement least = measured(Figure::InsertRate, net,
                                     (net > trend ? tr("The rise in the count, excluding cleanups.")
                                                  : tr("The trend of the member count.")) +
                                         u' ' + tr("Counts show only net growth."),
                                     tr("at least %1"));
        least.isNet = true;
        return least;
    }
    return unmeasured(known.reading.arrivals
                          ? tr("Too few members were added to calculate a rate.")
                          : tr("Counts show only net growth, and the scores are not insertion times."));
}

Measurement cadence(const QList<CleanupRun>& runs, Instant now)
{
    if (runs.isEmpty()) {
        return unmeasured(
            tr("No sweep or drop in the count was seen. Continuous cleanup cannot be detected."));
    }
    const QString last = durationText(now - runs.last().time);
    const std::optional<Duration> usual = cadenceOf(runs);
    if (!usual) {
        return unmeasured(tr("Only one cleanup was seen, %1 ago.").arg(last));
    }
    return measured(Figure::CleanupEvery, secondsOf(*usual),
                    (runs.last().isSweep
                         ? tr("The usual time between sweeps. The last was %1 ago.")
                         : tr("The usual time between drops in the count. The last was %1 ago."))
                        .arg(last));
}

Measurement largestDelete(const QList<CleanupRun>& runs, const CapacityReading& reading)
{
    const QString waiting = reading.overdue.value_or(0) > 0
                                ? u' ' + tr("Overdue now: %1.").arg(countText(*reading.overdue))
                                : QString();
    if (runs.isEmpty()) {
        return unmeasured(tr("No cleanup was seen.") + waiting);
    }
    const CleanupRun largest = *std::ranges::max_element(runs, {}, &CleanupRun::removed);
    return measured(Figure::LargestDelete, static_cast<double>(largest.removed),
                    (largest.isSweep ? tr("The most members removed by one sweep.")
                                     : tr("The largest drop in the count, net of inserts.")) +
                        waiting);
}

/// The reply size for one page of members: sampled if the history has it, otherwise estimated.
Measurement largestReply(const Assessment& known, const QList<Sample>& samples)
{
    const std::optional<double> each = known.reading.replyBytesPerMember;
    const std::optional<qint64> sampled =
        std::ranges::max_element(samples, {}, &Sample::replyBytes)->replyBytes;
    if (!each && !sampled) {
        return unmeasured(tr("No member could be read."));
    }
    QString how = sampled ? tr("The largest sampled read of %1 members.") : tr("A read of up to %1 members.");
    how = how.arg(membersInAPage);
    const bool hasBacklog = known.reading.overdue > membersInAPage;
    const qint64 members = hasBacklog ? *known.reading.overdue : known.latest.members;
    if (each && members > membersInAPage) {
        how += u' ' + (hasBacklog ? tr("All %1 overdue members at once: about %2.")
                                  : tr("All %1 at once: about %2."))
                          .arg(countText(members),
                               figureText(Figure::LargestReply, *each * static_cast<double>(members)));
    }
    return sampled ? measured(Figure::LargestReply, static_cast<double>(*sampled), how)
                   : measured(Figure::LargestReply,
                              *each * static_cast<double>(std::min(known.latest.members, membersInAPage)),
                              how, tr("about %1"));
}

} // namespace

Assessment assess(const Plan& plan, const QList<Sample>& samples, const CapacityReading& reading,
                  const QList<Mark>& marks)
{
    const std::optional<double> maximum =
        plan.contains(Figure::MaxMembers) ? std::optional(plan[Figure::MaxMembers]) : std::nullopt;
    Assessment result{.plan = plan,
                      .forecast = forecastOf(samples, maximum, reading.memory),
                      .reading = reading,
                      .latest = samples.last()};
    const QList<CleanupRun> runs = cleanupRunsIn(samples, marks);
    result.measured = {{Figure::MaxMembers, peakMembers(samples)},
                       {Figure::InsertRate, insertRate(result, riseBetween(cleanupsIn(samples), samples))},
                       {Figure::CleanupEvery, cadence(runs, result.latest.time)},
                       {Figure::LargestDelete, largestDelete(runs, reading)},
                       {Figure::LargestReply, largestReply(result, samples)}};
    for (const auto [figure, planned] : plan.asKeyValueRange()) {
        // Rates and intervals are estimated from samples, so allow some tolerance.
        const double slack = figure == Figure::InsertRate || figure == Figure::CleanupEvery ? 1.1 : 1;
        Measurement& measurement = result.measured[figure];
        measurement.isOverPlan = measurement.value.value_or(0) > planned * slack;
    }
    return result;
}

} // namespace scoreline::health
