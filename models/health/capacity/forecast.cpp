#include "models/health/capacity/forecast.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/plan.h"

namespace scoreline::health {

using namespace history;

namespace {

std::optional<Duration> timeToFill(double room, std::optional<double> perSecond, const Growth& growth)
{
    if (perSecond.value_or(0) <= 0 ||
        room / *perSecond > forecastHorizonFactor * secondsOf(growth.observed)) {
        return std::nullopt;
    }
    return durationOf(std::max(room, 0.0) / *perSecond);
}

QString whenText(Instant now, Duration wait)
{
    return tr("in about %1, at %2 %3")
        .arg(durationText(wait), toDateTime(now + wait).toString("yyyy-MM-dd HH:mm"), zoneText(now + wait));
}

QString memoryText(const Forecast& forecast, const std::optional<ServerMemory>& memory, Instant now)
{
    if (!memory) {
        return tr("The server's maxmemory is unknown.");
    }
    if (memory->maximum == 0) {
        return tr("The server has no maxmemory limit.");
    }
    if (memory->isFull()) {
        return tr("The server is at its maxmemory of %1.").arg(byteSizeText(memory->maximum));
    }
    if (forecast.untilMaxmemory) {
        return tr("This key's growth alone will fill maxmemory (%1) %2.")
            .arg(byteSizeText(memory->maximum), whenText(now, *forecast.untilMaxmemory));
    }
    return forecast.growth->bytesPerSecond
               ? tr("Its growth will not fill maxmemory within %1.")
                     .arg(durationText(forecast.growth->observed * forecastHorizonFactor))
               : tr("Its memory usage is unknown, so there is no forecast for maxmemory.");
}

void forecastRise(Forecast& forecast, const Sample& latest, std::optional<double> maxMembers,
                  const std::optional<ServerMemory>& memory)
{
    const Growth& growth = *forecast.growth;
    forecast.verdict = Forecast::Verdict::Growing;
    if (maxMembers && static_cast<double>(latest.members) <= *maxMembers) {
        forecast.untilPlan =
            timeToFill(*maxMembers - static_cast<double>(latest.members), growth.membersPerSecond, growth);
    }
    if (memory && memory->maximum > 0) {
        forecast.untilMaxmemory =
            timeToFill(static_cast<double>(memory->maximum - memory->used), growth.bytesPerSecond, growth);
    }
    QStringList sentences{tr("It has grown at a net rate of %1 for %2.")
                              .arg(flowText(growth.membersPerSecond), durationText(growth.observed))};
    if (forecast.untilPlan) {
        sentences.prepend(tr("It will reach its planned maximum of %1 members %2.")
                              .arg(figureText(Figure::MaxMembers, *maxMembers),
                                   whenText(latest.time, *forecast.untilPlan)));
    } else if (!maxMembers) {
        sentences << tr("No maximum is planned.");
    } else if (static_cast<double>(latest.members) <= *maxMembers) {
        sentences << tr("The planned maximum is more than %1 away, too far to forecast from these samples.")
                         .arg(durationText(growth.observed * forecastHorizonFactor));
    }
    const bool isMemoryFirst =
        forecast.untilMaxmemory && *forecast.untilMaxmemory < forecast.untilPlan.value_or(Duration::max());
    sentences.insert(isMemoryFirst ? 0 : sentences.size(), memoryText(forecast, memory, latest.time));
    forecast.headline = sentences.takeFirst();
    forecast.detail = sentences.join(u' ');
}

/// One cleanup does not show when the next is due, so growth since then is neither a trend nor level.
bool risesAfterOneCleanup(const QList<Sample>& samples, const Growth& growth)
{
    const QList<Cleanup> cleanups = cleanupsIn(samples);
    return cleanups.size() == 1 && growth.membersPerSecond * secondsOf(growth.observed) * 20 >
                                       static_cast<double>(cleanups[0].removed);
}

} // namespace

QString Forecast::verdictName() const
{
    return QStringList{"declined", "level", "shrinking", "growing", "over-plan"}.at(
        static_cast<qsizetype>(verdict));
}

Forecast forecastOf(const QList<Sample>& samples, std::optional<double> maxMembers,
                    const std::optional<ServerMemory>& memory)
{
    const Result<Growth> growth = growthOf(samples);
    Forecast forecast{.growth = valueOf(growth)};
    if (!growth) {
        forecast.headline = tr("There is too little data for a forecast.");
        forecast.detail = growth.error().message();
    } else if (!growth->isSteady && risesAfterOneCleanup(samples, *growth)) {
        forecast.headline = tr("It is too early for a forecast.");
        forecast.detail = tr("It has grown at a net rate of %1 since the only cleanup seen. The next cleanup "
                             "may undo that.")
                              .arg(flowText(growth->membersPerSecond));
    } else if (!growth->isSteady) {
        forecast.verdict = Forecast::Verdict::Level;
        forecast.detail =
            tr("There is no steady trend over %1. The count is %2, and was %3 at the first sample.")
                .arg(durationText(growth->observed), countText(samples.last().members),
                     countText(samples.first().members));
    } else if (growth->membersPerSecond < 0) {
        forecast.verdict = Forecast::Verdict::Shrinking;
        forecast.detail = tr("It has shrunk at a net rate of %1 for %2.")
                              .arg(flowText(growth->membersPerSecond), durationText(growth->observed));
    } else {
        forecastRise(forecast, samples.last(), maxMembers, memory);
    }
    if (memory && memory->isFull() && forecast.verdict != Forecast::Verdict::Growing) {
        forecast.headline = memoryText(forecast, memory, {});
    }
    if (maxMembers && !samples.isEmpty() && static_cast<double>(samples.last().members) > *maxMembers) {
        if (!forecast.headline.isEmpty()) {
            forecast.detail.prepend(forecast.headline + u' ');
        }
        forecast.verdict = Forecast::Verdict::OverPlan;
        forecast.headline =
            tr("It has %1, more than the planned maximum of %2.")
                .arg(membersText(samples.last().members), figureText(Figure::MaxMembers, *maxMembers));
    }
    if (forecast.headline.isEmpty()) {
        forecast.headline = tr("It is not forecast to reach a limit.");
    }
    return forecast;
}

} // namespace scoreline::health
