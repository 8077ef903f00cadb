#include "models/health/capacity/assessment.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/cleanup_runs.h"

#include <algorithm>

namespace scoreline::health {

using namespace history;

namespace {

constexpr qint64 membersInAPage = 100;
/// A few members within seconds are no rate.
constexpr qint64 fewestArrivals = 20;
constexpr std::chrono::minutes shortestFlow{1};

Measurement measured(Figure figure, double value, const QString& how, const QString& form = "%1")
{
    return {.value = value, .text = form.arg(figureText(figure, value)), .how = how};
}

Measurement unmeasured(const QString& why)
{
    return {.text = tr("not seen"), .how = why};
}

Measurement mostMembers(const QList<Sample>& samples)
{
    const qint64 most = std::ranges::max_element(samples, {}, &Sample::members)->members;
    return measured(Figure::MaxMembers, static_cast<double>(most),
                    samples.size() == 1 ? tr("The count now.")
                                        : tr("The highest count in %1. Now %2.")
                                              .arg(durationText(samples.last().time - samples.first().time),
                                                   countText(samples.last().members)));
}

/// The median rise from one cleanup to the next, or without two cleanups the rise over all the samples.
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
        rates.isEmpty() && length >= shortestFlow) {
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
    // Scores that fall far short of the counts are not the times of arrival after all.
    if (const std::optional<MemberFlow>& flow = known.reading.arrivals;
        flow && (flow->members >= fewestArrivals || flow->length >= shortestFlow) &&
        flow->perSecond() >= net / 2) {
        return measured(Figure::InsertRate, flow->perSecond(),
                        tr("%1 scored in the last %2, taking a score as the time of its insert.")
                            .arg(membersText(flow->members), durationText(flow->length)));
    }
    if (net > 0) {
        Measurement least =
            measured(Figure::InsertRate, net,
                     (net > trend ? tr("The count's rise, cleanups aside.") : tr("The count's trend.")) +
                         u' ' + tr("Counts show only net growth."),
                     tr("at least %1"));
        least.isNet = true;
        return least;
    }
    return unmeasured(known.reading.arrivals
                          ? tr("Too few members have come to give a rate.")
                          : tr("Counts show only net growth, and no score tells when its member came."));
}

Measurement cadence(const QList<CleanupRun>& runs, Instant now)
{
    if (runs.isEmpty()) {
        return unmeasured(tr("No sweep, and no fall of the count. Cleanup that keeps pace leaves no trace."));
    }
    const QString last = durationText(now - runs.last().time);
    const std::optional<Duration> usual = cadenceOf(runs);
    if (!usual) {
        return unmeasured(tr("Only one cleanup was seen, %1 ago.").arg(last));
    }
    return measured(Figure::CleanupEvery, secondsOf(*usual),
                    (runs.last().isSweep
                         ? tr("The usual time between sweeps. The last was %1 ago.")
                         : tr("The usual time between falls of the count. The last was %1 ago."))
                        .arg(last));
}

Measurement largestDelete(const QList<CleanupRun>& runs, const CapacityReading& reading)
{
    const QString waiting = reading.overdue.value_or(0) > 0
                                ? u' ' + tr("Past their time now: %1.").arg(countText(*reading.overdue))
                                : QString();
    if (runs.isEmpty()) {
        return unmeasured(tr("No cleanup was seen.") + waiting);
    }
    const CleanupRun largest = *std::ranges::max_element(runs, {}, &CleanupRun::removed);
    return measured(Figure::LargestDelete, static_cast<double>(largest.removed),
                    (largest.isSweep ? tr("The most that one sweep unlisted.")
                                     : tr("The largest fall of the count, net of inserts.")) +
                        waiting);
}

/// The reply for one page of members, as the history has sampled it. Without such samples it is worked out.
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
        how += u' ' + (hasBacklog ? tr("The %1 past their time at once: about %2.")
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
    const std::optional<double> most =
        plan.contains(Figure::MaxMembers) ? std::optional(plan[Figure::MaxMembers]) : std::nullopt;
    Assessment result{.plan = plan,
                      .forecast = forecastOf(samples, most, reading.memory),
                      .reading = reading,
                      .latest = samples.last()};
    const QList<CleanupRun> runs = cleanupRunsIn(samples, marks);
    result.measured = {{Figure::MaxMembers, mostMembers(samples)},
                       {Figure::InsertRate, insertRate(result, riseBetween(cleanupsIn(samples), samples))},
                       {Figure::CleanupEvery, cadence(runs, result.latest.time)},
                       {Figure::LargestDelete, largestDelete(runs, reading)},
                       {Figure::LargestReply, largestReply(result, samples)}};
    for (const auto [figure, planned] : plan.asKeyValueRange()) {
        // Rates and cadences are read off samples, so a little over is no excess.
        const double slack = figure == Figure::InsertRate || figure == Figure::CleanupEvery ? 1.1 : 1;
        Measurement& measurement = result.measured[figure];
        measurement.isOverPlan = measurement.value.value_or(0) > planned * slack;
    }
    return result;
}

} // namespace scoreline::health
