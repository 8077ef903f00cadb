#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/limiters/traffic/limiter_comparison.h"
#include "models/limiters/traffic/traffic_run.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace limiters;

namespace {

Task<TrafficOptions> trafficOptionsFrom(Arguments arguments, TrafficShape defaultShape)
{
    TrafficOptions options;
    const std::optional<TrafficShape> shape = co_await arguments.parsed("--shape", parseTrafficShape);
    options.shape = shape.value_or(defaultShape);
    if (arguments.has("--requests")) {
        options.requests = co_await arguments.number("--requests", 0);
    }
    options.length = co_await arguments.parsed("--over", parseSpan);
    options.connections = co_await arguments.number("--connections", options.connections);
    options.seed = co_await arguments.number("--seed", options.seed);
    co_return options;
}

QJsonObject withPlan(QJsonObject json, const TrafficPlan& plan)
{
    json["shape"] = trafficShapeName(plan.shape);
    json["requests"] = plan.requests.size();
    json["over_ms"] = plan.length;
    json["connections"] = plan.connections;
    json["seed"] = plan.seed;
    return json;
}

Task<Outcome> traffic(Invocation& call)
{
    const TrafficOptions options = co_await trafficOptionsFrom(call.arguments, TrafficShape::Steady);
    const LimiterKey target = co_await openLimiterKey(call);
    const TrafficPlan plan = co_await TrafficPlan::make(options, target.rule, TrafficClock::Real);
    const bool applies = call.arguments.has("--apply");
    TrafficReport report;
    if (applies) {
        ProgressLine progress;
        const ProgressControl control = progress.control();
        const DecisionWatcher noWatcher;
        report = co_await sendTraffic(call.session, target, plan, call.force(), control, noWatcher);
    }
    Outcome outcome{withPlan(replayJson(report.decided, target.rule.width), plan),
                    tr("%1, to %2.\n").arg(plan.text(), previewText(target.facts.key))};
    outcome.json["applied"] = applies;
    outcome.json["unknown"] = report.unknown;
    if (plan.boundary && !applies) {
        outcome.text += tr("The requests wait for the next window boundary, which takes up to %1.\n")
                            .arg(spanText(target.rule.window));
    }
    outcome.text +=
        applies ? report.text(target.rule) + u'\n'
                : tr("Admitted requests use up this subject's limit.\nThis was a preview. Add --apply "
                     "to send them.\n");
    outcome.applyEnding(report.ending);
    co_return outcome;
}

Outcome comparisonOutcome(const LimiterComparison& comparison)
{
    QJsonArray entries;
    QList<QStringList> rows;
    for (const LimiterRun& run : comparison.runs) {
        QJsonObject entry = replayJson(run.replay, comparison.rule.length());
        for (auto figure = entry.begin(); run.denial && figure != entry.end(); ++figure) {
            *figure = QJsonValue();
        }
        entry["name"] = limiterName(run.kind);
        entry["ran"] = !run.denial;
        entry["why"] = comparison.explanation(run);
        entries.append(entry);
        rows.append(
            {limiterTitle(run.kind), run.denial ? QStringLiteral("-") : countText(run.replay.admitted()),
             run.denial ? QStringLiteral("-") : countText(run.worst.count), comparison.explanation(run)});
    }
    Outcome outcome{
        withPlan({{"limiters", entries},
                  {"sent", comparison.sent},
                  {"skew_ms", comparison.skew},
                  {"scratch_removed", !comparison.cleanupProblem}},
                 comparison.plan),
        comparison.summary() + u'\n' +
            tableText({tr("Limiter"), tr(">Admitted"), tr(">Worst window"), tr("Explanation")}, rows) +
            comparison.method() + u'\n'};
    outcome.applyEnding(comparison.ending);
    return outcome;
}

Task<Outcome> runComparison(Invocation& call)
{
    const TrafficOptions options = co_await trafficOptionsFrom(call.arguments, TrafficShape::Boundary);
    const std::optional<Span> skew = co_await call.arguments.parsed("--skew", parseSpan);
    const LimiterKey target = co_await openLimiterKey(call);
    const TrafficPlan plan = co_await TrafficPlan::make(options, target.rule, TrafficClock::Simulated);
    ProgressLine progress;
    const ProgressControl control = progress.control();
    const LimiterComparison comparison =
        co_await compareLimiters(call.session, target.facts.key, target.rule, plan, skew, control);
    co_return comparisonOutcome(comparison);
}

} // namespace

QList<CliCommand> windowTrafficCommands()
{
    const QList<Parameter> shared =
        QList<Parameter>{keyParameter()} + ruleParameters() +
        QList<Parameter>{
            {"--shape", "SHAPE", tr("steady, bursty, boundary or random")},
            {"--requests", "N", tr("Number of requests (default 8 times the limit)")},
            {"--over", "D", tr("Spread the requests over this long")},
            {"--connections", "N", tr("Number of connections that send them (default 4)")},
            {"--seed", "N", tr("Random seed. The same seed gives the same traffic (default 1)")}};
    const Parameter skew{"--skew", "D",
                         tr("Offset between the skewed clocks (default a quarter of the window)")};
    return {
        {{"window traffic", tr("Send traffic through the limiter. Only previews without --apply"),
          shared + QList<Parameter>{applyParameter()}},
         traffic},
        {{"window compare", tr("Run the same traffic through five limiters, on temporary keys next to KEY"),
          shared + QList<Parameter>{skew}},
         runComparison}};
}

} // namespace scoreline::app
