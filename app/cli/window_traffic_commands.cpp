#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/limiters/limiter_comparison.h"
#include "models/limiters/traffic_run.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace limiters;

namespace {

Task<TrafficWish> wishIn(Arguments arguments, TrafficShape usualShape)
{
    TrafficWish wish;
    const std::optional<TrafficShape> shape = co_await arguments.parsed("--shape", parseTrafficShape);
    wish.shape = shape.value_or(usualShape);
    if (arguments.has("--requests")) {
        wish.requests = co_await arguments.number("--requests", 0);
    }
    wish.length = co_await arguments.parsed("--over", parseSpan);
    wish.connections = co_await arguments.number("--connections", wish.connections);
    wish.seed = co_await arguments.number("--seed", wish.seed);
    co_return wish;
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
    const TrafficWish wish = co_await wishIn(call.arguments, TrafficShape::Steady);
    const RuledKey target = co_await openRuledKey(call);
    const TrafficPlan plan = co_await TrafficPlan::make(wish, target.rule, TrafficClock::Real);
    const bool applies = call.arguments.has("--apply");
    TrafficReport report;
    if (applies) {
        ProgressLine progress;
        const Steering steering = progress.steering();
        const DecisionWatcher nobody;
        report = co_await sendTraffic(call.session, target, plan, call.force(), steering, nobody);
    }
    Outcome outcome{withPlan(replayJson(report.decided, target.rule.width), plan),
                    tr("%1, to %2.\n").arg(plan.text(), previewText(target.facts.key))};
    outcome.json["applied"] = applies;
    outcome.json["unknown"] = report.unknown;
    if (plan.boundary && !applies) {
        outcome.text +=
            tr("They wait for the next boundary, which takes up to %1.\n").arg(spanText(target.rule.window));
    }
    outcome.text +=
        applies ? report.text(target.rule) + u'\n'
                : tr("Admitted requests use up this subject's limit.\nThis was a preview. Add --apply "
                     "to send them.\n");
    outcome.note(report.ending);
    co_return outcome;
}

Outcome comparisonOutcome(const LimiterComparison& comparison)
{
    QJsonArray entries;
    QList<QStringList> rows;
    for (const LimiterRun& run : comparison.runs) {
        QJsonObject entry = replayJson(run.replay, comparison.rule.length());
        for (auto figure = entry.begin(); run.refusal && figure != entry.end(); ++figure) {
            *figure = QJsonValue();
        }
        entry["name"] = limiterName(run.kind);
        entry["ran"] = !run.refusal;
        entry["why"] = comparison.explanation(run);
        entries.append(entry);
        rows.append(
            {limiterTitle(run.kind), run.refusal ? QStringLiteral("-") : countText(run.replay.admitted()),
             run.refusal ? QStringLiteral("-") : countText(run.worst.count), comparison.explanation(run)});
    }
    Outcome outcome{withPlan({{"limiters", entries},
                              {"sent", comparison.sent},
                              {"skew_ms", comparison.skew},
                              {"scratch_removed", !comparison.cleanupProblem}},
                             comparison.plan),
                    comparison.summary() + u'\n' +
                        tableText({tr("Limiter"), tr(">Admitted"), tr(">Worst window"), tr("Why")}, rows) +
                        comparison.method() + u'\n'};
    outcome.note(comparison.ending);
    return outcome;
}

Task<Outcome> runComparison(Invocation& call)
{
    const TrafficWish wish = co_await wishIn(call.arguments, TrafficShape::Boundary);
    const std::optional<Span> skew = co_await call.arguments.parsed("--skew", parseSpan);
    const RuledKey target = co_await openRuledKey(call);
    const TrafficPlan plan = co_await TrafficPlan::make(wish, target.rule, TrafficClock::Simulated);
    ProgressLine progress;
    const Steering steering = progress.steering();
    const LimiterComparison comparison =
        co_await compareLimiters(call.session, target.facts.key, target.rule, plan, skew, steering);
    co_return comparisonOutcome(comparison);
}

} // namespace

QList<CliCommand> windowTrafficCommands()
{
    const QList<Parameter> shared =
        QList<Parameter>{keyParameter()} + ruleParameters() +
        QList<Parameter>{{"--shape", "SHAPE", tr("steady, bursty, boundary or random")},
                         {"--requests", "N", tr("How many requests (8 times the limit)")},
                         {"--over", "D", tr("The time that they are spread over")},
                         {"--connections", "N", tr("How many connections send them (4)")},
                         {"--seed", "N", tr("The same seed gives the same traffic (1)")}};
    const Parameter skew{"--skew", "D", tr("How far the skewed clocks are apart (a quarter of the window)")};
    return {{{"window traffic", tr("Send traffic through the limiter. Only previews without --apply"),
              shared + QList<Parameter>{applyParameter()}},
             traffic},
            {{"window compare", tr("Run the same traffic through five limiters, on scratch keys beside KEY"),
              shared + QList<Parameter>{skew}},
             runComparison}};
}

} // namespace scoreline::app
