#include "app/cli/window_options.h"

#include "models/base/values/time_parsing.h"

namespace scoreline::app {

using namespace limiters;

QList<Parameter> ruleParameters()
{
    return {{"--limit", "N", tr("Maximum requests per window")},
            {"--window", "D", tr("The window's length, such as 60s")}};
}

Result<GivenRule> givenRule(const Arguments& arguments, const Pattern& pattern)
{
    return arguments.parsed("--window", parseSpan)
        .and_then([&](std::optional<Span> given) -> Result<GivenRule> {
            if ((!arguments.has("--limit") && !pattern.limit) || (!given && !pattern.window)) {
                return fail(
                    ErrorKind::BadInput,
                    tr("The limit and window length are required, because Redis does not store them."),
                    tr("Give --limit and --window, or a --patterns file that has them."));
            }
            return arguments.number("--limit", pattern.limit.value_or(0)).map([&](qint64 limit) {
                return GivenRule{limit, given ? *given : *pattern.window};
            });
        });
}

Task<LimiterKey> openLimiterKey(Invocation& call)
{
    const Pattern pattern = call.session.patterns.lookUp(call.arguments.bytes("KEY"));
    const GivenRule given = co_await givenRule(call.arguments, pattern);
    const KeyFacts facts = co_await call.openKey();
    const LimiterRule rule = co_await LimiterRule::make(given.limit, given.window, facts.codec);
    co_return LimiterKey{facts, rule};
}

QJsonObject replayJson(const RequestReplay& replay, double width)
{
    return {{"admitted", replay.admitted()},
            {"denied", replay.denied()},
            {"worst_window", replay.worstWindow(width).count}};
}

} // namespace scoreline::app
