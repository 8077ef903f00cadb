#include "ui/views/history/history_details.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/history/value_axis.h"
#include "ui/kit/charts/history_chart.h"
#include "ui/views/history/history_charts.h"

namespace scoreline::views {

using namespace history;

namespace {

constexpr qsizetype listedMarks = 5;

/// For the inspector's narrow column.
QString shortTitle(Measure measure)
{
    const QMap<Measure, QString> titles{{Measure::Lateness, tr("Lateness")},
                                        {Measure::LatencyMedian, tr("Latency")},
                                        {Measure::ReplyBytes, tr("Reply")},
                                        {Measure::ServerUsed, tr("Server")}};
    return titles.value(measure, chartTitle(measure));
}

QString zoneAndZoomText()
{
    return tr("Times are in %1. Drag or scroll to zoom.").arg(zoneText(localNow()));
}

} // namespace

std::optional<Extremes> extremesOf(const QList<Period>& periods, Measure measure)
{
    std::optional<Extremes> all;
    for (const Period& period : periods) {
        if (const std::optional<Extremes>& value = period[measure]) {
            all = all ? Extremes{std::min(all->low, value->low), std::max(all->high, value->high)} : *value;
        }
    }
    return all;
}

void describeCharts(Details& details, const HistoryCharts& charts)
{
    const QList<Period> periods = charts.shownPeriods();
    if (!periods.isEmpty()) {
        details.heading(tr("Lowest and highest"));
    }
    for (const Measure measure : charts.measures()) {
        if (const std::optional<Extremes> all = extremesOf(periods, measure)) {
            const QString low = measureText(measure, all->low);
            const QString high = measureText(measure, all->high);
            details.fact(shortTitle(measure), low == high ? low : tr("%1 to %2").arg(low, high));
        }
    }
    if (const QList<Mark> marks = charts.shownMarks(); !marks.isEmpty()) {
        details.heading(tr("Recent events"));
        std::for_each_n(marks.rbegin(), std::min(marks.size(), listedMarks), [&](const Mark& mark) {
            details.paragraph(tr("%1, %2: %3").arg(zonedTimeText(mark.time), mark.kind, mark.text));
        });
    }
}

void describeSampling(Details& details, ViewContext& context, const QByteArray& key,
                      const std::function<void()>& watch)
{
    const Watcher& watcher = context.history.watcher();
    details.heading(tr("Watching"));
    if (!watcher.covers(key)) {
        details
            .paragraph(tr("This key is sampled only while it is open. A watched key is sampled all the time, "
                          "including its lateness, latency and score distribution."))
            .button("watchKey", {tr("Watch this key"), watch});
    }
    if (!watcher.keys().isEmpty()) {
        details.fact(tr("Keys"), countText(watcher.keys().size()))
            .fact(tr("Every"), durationText(watcher.roundInterval()))
            .fact(tr("Idle times"),
                  watcher.preservesIdleTime() ? tr("not affected") : tr("reset by sampling"));
    }
    if (const Client& client = context.session.client; client.server().isCluster) {
        const std::optional<NodeAddress> node = client.nodeOf(key);
        details.fact(tr("Node"), node ? node->text() : tr("unknown"))
            .paragraph(tr("Latency and server memory are for this node. A restart of any primary is marked "
                          "on the charts."));
    }
    for (const QString& caveat : context.history.storageProblem() ? QStringList() : watcher.caveats()) {
        details.paragraph(caveat, Tone::Warning);
    }
    details.heading(tr("How it is measured"))
        .paragraph(
            tr("Counts show only the net change. Above %1 members, memory is an estimate. Latency is the "
               "median and p99 of this client's last %2 round trips, not the server's execution time.")
                .arg(countText(membersSampledForMemory), countText(ServerProbe::latenciesKept)))
        .paragraph(zoneAndZoomText());
}

void describeSampling(Details& details, health::Overview& overview, const health::Subject& whole)
{
    const QString method =
        whole.queue
            ? tr("Every queue on the overview is sampled while Scoreline is connected, every %1 unless that "
                 "would load the server. Members are its jobs in all states, and memory is an estimate that "
                 "includes their records.")
                  .arg(durationText(overview.queues().interval()))
            : tr("These are the totals of all its keys, from the overview's checks, about every %1. If there "
                 "are "
                 "too many keys to check, the totals are scaled up from a sample.")
                  .arg(durationText(overview.checkup().interval()));
    details.heading(tr("How it is measured")).paragraph(method).paragraph(zoneAndZoomText());
}

} // namespace scoreline::views
