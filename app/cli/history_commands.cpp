#include "app/cli/history_commands.h"

#include "app/cli/output.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/health/overview/subject.h"
#include "models/history/history_csv.h"
#include "models/history/value_axis.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/job_source_factory.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace history;

namespace {

Result<Instant> instantOf(const Arguments& arguments, const QString& name, Instant fallback)
{
    const auto parse = name == "--to" ? parseRangeEnd : parseMoment;
    return arguments.parsed(name, parse).and_then([&](const std::optional<Moment>& given) -> Result<Instant> {
        const Moment moment = given.value_or(fallback);
        if (const auto* fromNow = std::get_if<FromNow>(&moment)) {
            return localNow() + fromNow->offset;
        }
        if (const auto* instant = std::get_if<Instant>(&moment)) {
            return *instant;
        }
        return fail(ErrorKind::BadInput, tr("%1: History is selected by time, not by score.").arg(name),
                    tr("Give a time, such as now-1h."));
    });
}

QString cellOf(const Period& period, Measure measure)
{
    const std::optional<Extremes>& value = period[measure];
    if (!value) {
        return QStringLiteral("-");
    }
    const QString about = measure == Measure::Bytes && period.bytesAreEstimate ? "~" : "";
    const QString low = measureText(measure, value->low);
    const QString high = measureText(measure, value->high);
    return about + (low == high ? high : tr("%1 to %2").arg(low, high));
}

QString historyText(const QList<Period>& periods, const QList<Mark>& marks)
{
    QList<QStringList> rows;
    for (const Period& period : periods) {
        rows.append({isoText(period.first), cellOf(period, Measure::Members), cellOf(period, Measure::Bytes),
                     cellOf(period, Measure::Overdue), cellOf(period, Measure::Lateness),
                     cellOf(period, Measure::LatencyP99)});
    }
    QString text = rows.isEmpty() ? tr("No samples of this key are stored for this time range.\n")
                                  : tableText({tr("Time"), tr(">Members"), tr(">Memory"), tr(">Overdue"),
                                               tr(">Lateness"), tr(">Latency p99")},
                                              rows);
    for (const Mark& mark : marks) {
        text += isoText(mark.time) + "  " + displayText((mark.kind + ": " + mark.text).toUtf8()) + u'\n';
    }
    return text;
}

/// The samples of a whole queue or limiter.
struct WholeSeries {
    QByteArray name;
    QByteArray key;
    std::span<const Measure> measures;
    QStringList titles;
};

Task<Outcome> wholeHistory(Invocation& call, WholeSeries series, Instant from, Instant to)
{
    const std::unique_ptr<SampleStore> store = openHistory(call);
    co_await store->identifyServer(call.session);
    const QList<Period> periods = co_await store->readAllPeriods(series.name, from, to);
    if (call.arguments.has("--csv")) {
        co_return Outcome{.text = QString::fromUtf8(historyCsvHeader(series.measures) +
                                                    historyCsvLines(series.key, periods, series.measures))};
    }
    QJsonArray samples;
    QList<QStringList> rows;
    for (const Period& period : periods) {
        samples.append(periodJson(series.key, period, series.measures));
        rows.append({isoText(period.first)});
        for (const Measure measure : series.measures) {
            rows.last().append(cellOf(period, measure));
        }
    }
    series.titles.prepend(tr("Time"));
    co_return Outcome{{{"samples", samples}},
                      rows.isEmpty() ? tr("No samples are stored for this time range.\n")
                                     : tableText(series.titles, rows)};
}

Task<Outcome> queueHistory(Invocation& call, Instant from, Instant to)
{
    const KeyFacts facts = co_await call.openQueue();
    const std::optional<QueueAddress> queue = queues::queueOf(call.session, facts);
    if (!queue) {
        co_return fail(ErrorKind::BadInput, tr("%1 is not a key of a queue.").arg(previewText(facts.key)),
                       tr("Leave out --queue."));
    }
    const WholeSeries series{
        seriesNameOf(*queue),
        queues::keyOf(*queue),
        queueSampleMeasures,
        {tr(">Waiting"), tr(">Oldest wait"), tr(">Active"), tr(">Failed"), tr(">All jobs"), tr(">Memory")}};
    co_return co_await wholeHistory(call, series, from, to);
}

Task<Outcome> limiterHistory(Invocation& call, Instant from, Instant to)
{
    co_await call.connect();
    const KeyFacts facts = co_await limiters::describeLimiterKey(call.session, call.arguments.bytes("KEY"));
    WholeSeries series{.key = facts.key,
                       .measures = logSampleMeasures,
                       .titles = {tr(">Throttled"), tr(">Subjects"), tr(">Requests"), tr(">Memory")}};
    series.name = seriesNameOfFamily(health::KeyFamilies::globOf(facts.key));
    if (facts.limiter) {
        series.name = health::subjectOf(facts).seriesName();
        series.measures = counterSampleMeasures;
    }
    co_return co_await wholeHistory(call, series, from, to);
}

Task<Outcome> history(Invocation& call)
{
    const Instant from = co_await instantOf(call.arguments, "--from", Instant());
    const Instant to = co_await instantOf(call.arguments, "--to", localNow() + std::chrono::years(100));
    if (from > to) {
        co_return fail(ErrorKind::BadInput, tr("--from is later than --to."),
                       tr("Give the earlier time first."));
    }
    if (call.arguments.has("--csv") && call.wantsJson()) {
        co_return fail(ErrorKind::BadInput, tr("--csv and --json cannot be used together."),
                       tr("Give one of them."));
    }
    if (call.arguments.has("--limiter")) {
        co_return co_await limiterHistory(call, from, to);
    }
    if (call.arguments.has("--queue") || call.arguments.has("--group")) {
        co_return co_await queueHistory(call, from, to);
    }
    const QByteArray key = call.arguments.bytes("KEY");
    co_await call.session.client.policy().check(Command("ZCARD", key));
    const std::unique_ptr<SampleStore> store = openHistory(call);
    const QList<Period> periods = co_await store->readAllPeriods(key, from, to);
    if (call.arguments.has("--csv")) {
        co_return Outcome{.text = QString::fromUtf8(historyCsvHeader() + historyCsvLines(key, periods))};
    }
    QList<Mark> marks = co_await store->readMarks(key);
    marks.removeIf([&](const Mark& mark) { return mark.time < from || mark.time > to; });
    const QJsonArray samples =
        mappedTo<QJsonArray>(periods, [&](const Period& period) { return periodJson(key, period); });
    const QJsonArray marked = mappedTo<QJsonArray>(marks, [](const Mark& mark) {
        return QJsonObject{{"time", timeJson(mark.time)}, {"kind", mark.kind}, {"text", mark.text}};
    });
    co_return Outcome{{{"samples", samples}, {"marks", marked}}, historyText(periods, marks)};
}

Task<Outcome> listWatches(Invocation& call)
{
    const std::unique_ptr<SampleStore> store = openHistory(call);
    const QList<Watch> watches = co_await store->readWatches();
    QJsonArray entries;
    QList<QStringList> rows;
    for (const Watch& watch : watches) {
        QJsonObject entry{{"glob", watch.isGlob}};
        putBytes(entry, "key", watch.text);
        entries.append(entry);
        rows.append({watch.isGlob ? tr("glob") : tr("key"), previewText(watch.text)});
    }
    co_return Outcome{{{"watches", entries}},
                      rows.isEmpty() ? tr("Nothing on this server is watched.\n")
                                     : tableText({tr("Kind"), tr("Watched")}, rows)};
}

Task<Outcome> changeWatches(Invocation& call, bool watched)
{
    const QList<Watch> watches = watchesFrom(call.arguments);
    if (watches.isEmpty()) {
        co_return fail(ErrorKind::BadInput, tr("No key or pattern was given."),
                       tr("Give a KEY, or --match GLOB."));
    }
    for (const Watch& watch : watches) {
        if (watched && !watch.isGlob) {
            co_await call.session.client.policy().check(Command("ZCARD", watch.text));
        }
    }
    const std::unique_ptr<SampleStore> store = openHistory(call);
    const qint64 changed = co_await store->setWatched(watches, watched);
    const QString text =
        watched ? tr("%1 added. The desktop application and `sample --watched` sample the watch list.\n")
                : tr("%1 removed. The samples are kept.\n");
    co_return Outcome{{{"changed", changed}}, text.arg(countText(changed, tr("%1 entry"), tr("%1 entries")))};
}

} // namespace

std::unique_ptr<SampleStore> openHistory(const Invocation& call)
{
    return std::make_unique<SampleStore>(SampleStore::defaultPath(),
                                         call.session.client.endpoint().address());
}

Parameter matchParameter()
{
    return {"--match", "GLOB", tr("Sorted sets that match, including ones created later"),
            Parameter::Kind::Repeated};
}

QList<Watch> watchesFrom(const Arguments& arguments)
{
    QList<Watch> watches = mapped(arguments.allBytes("KEY"), [](const QByteArray& key) {
        return Watch{key, false};
    });
    for (const QByteArray& glob : arguments.allBytes("--match")) {
        watches.append({glob, true});
    }
    return watches;
}

QJsonObject periodJson(const QByteArray& key, const Period& period, std::span<const Measure> measures)
{
    QJsonObject entry{{"time", timeJson(period.first)}, {"bytes_estimated", period.bytesAreEstimate}};
    QJsonObject lowest;
    for (const Measure measure : measures) {
        const std::optional<Extremes>& value = period[measure];
        entry[measureName(measure)] = value ? QJsonValue(value->high) : QJsonValue();
        lowest[measureName(measure)] = value ? QJsonValue(value->low) : QJsonValue();
    }
    if (period.last != period.first) {
        entry["until"] = timeJson(period.last);
        entry["lowest"] = lowest;
    }
    putBytes(entry, "key", key);
    return entry;
}

QList<CliCommand> historyCommands()
{
    const QList<Parameter> entries{{"KEY", {}, tr("One or more sorted sets"), Parameter::Kind::Repeated},
                                   matchParameter()};
    return {sampleCommand(),
            {{"history",
              tr("Print a key's stored samples and marks"),
              {keyParameter(),
               {"--from", "T", tr("The earliest time, inclusive")},
               {"--to", "T", tr("The latest time, inclusive")},
               {"--limiter",
                {},
                tr("Print the samples of the whole limiter that the key belongs to"),
                Parameter::Kind::Flag},
               {"--queue",
                {},
                tr("Print the samples of the whole queue that the key belongs to"),
                Parameter::Kind::Flag},
               groupParameter(),
               {"--csv", {}, tr("Print the samples as CSV"), Parameter::Kind::Flag}}},
             history},
            {{"watch add", tr("Add keys or globs to the watch list"), entries},
             [](Invocation& call) { return changeWatches(call, true); }},
            {{"watch remove", tr("Remove keys or globs from the watch list"), entries},
             [](Invocation& call) { return changeWatches(call, false); }},
            {{"watch list", tr("Print the watch list"), {}}, listWatches}};
}

} // namespace scoreline::app
