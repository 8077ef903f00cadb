#include "app/cli/window_options.h"

#include "app/cli/output.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/time_parsing.h"
#include "models/limiters/subjects/quota_reading.h"

#include <cmath>

namespace scoreline::app {

using namespace limiters;

QList<Parameter> ruleParameters()
{
    return {{"--limit", "N", tr("Maximum requests per window")},
            {"--window", "D", tr("The window's length, such as 60s")}};
}

QList<Parameter> anyKindParameters()
{
    return ruleParameters() +
           QList<Parameter>{
               {"--burst", "N", tr("The size of a token bucket, or GCRA's burst (default: the limit)")},
               {"--algorithm", "NAME",
                tr("sliding-log, fixed-window, sliding-counter, token-bucket or gcra")}};
}

Result<Done> applyRuleOptions(Invocation& call)
{
    Pattern options;
    Result<Done> outcome;
    const auto read = [&](const char* name, auto parse, auto& setting) {
        const auto given = call.arguments.parsed(name, parse);
        setting = given.value_or(std::nullopt);
        outcome = outcome.and_then([&](Done) { return withoutValue(given); });
    };
    read("--window", parseSpan, options.window);
    read("--limit", parseInteger, options.limit);
    read("--burst", parseInteger, options.burst);
    read("--algorithm", parseAlgorithm, options.algorithm);
    call.session.patterns.addOptions(options);
    return outcome;
}

Result<Done> checkRuleIsGiven(const Pattern& pattern)
{
    if (pattern.limit && pattern.window) {
        return Done{};
    }
    return fail(ErrorKind::BadInput,
                tr("The limit and window length are required, because Redis does not store them."),
                tr("Give --limit and --window, or a --patterns file that has them."));
}

Task<LimiterKey> openLimiterKey(Invocation& call)
{
    co_await applyRuleOptions(call);
    const Pattern pattern = call.session.patterns.lookUp(call.arguments.bytes("KEY"));
    co_await checkRuleIsGiven(pattern);
    co_await call.connect();
    const KeyFacts facts = co_await describeLimiterKey(call.session, call.arguments.bytes("KEY"));
    co_await checkIsSortedSetLog(facts);
    const LimiterRule rule = co_await LimiterRule::make(*pattern.limit, *pattern.window, facts.codec);
    co_return LimiterKey{facts, rule};
}

QJsonObject quotaJson(const KeyFacts& facts, const std::optional<Quota>& read)
{
    const Quota quota = read.value_or(Quota());
    const auto finite = [](std::optional<double> number) {
        return number && std::isfinite(*number) ? QJsonValue(*number) : QJsonValue();
    };
    const auto millisecondsOf = [](Duration length) { return ScoreCodec().lengthOf(length); };
    const std::optional<double> ttl =
        quota.timeToLive ? std::optional(millisecondsOf(*quota.timeToLive)) : std::nullopt;
    const Pattern& pattern = facts.pattern;
    return {{"algorithm", read ? QJsonValue(algorithmName(quota.algorithm)) : QJsonValue()},
            {"library", pattern.library ? QJsonValue(pattern.library->name) : QJsonValue()},
            {"limit", orNull(pattern.limit)},
            {"window_ms", finite(KnownRule::of(pattern).width())},
            {"used", orNull(quota.used)},
            {"remaining", orNull(quota.remaining())},
            {"throttled", quota.nextAllowed ? QJsonValue(quota.isThrottled()) : QJsonValue()},
            {"retry_after_ms", finite(quota.retryAfter())},
            {"clears_in_ms",
             finite(quota.clearsAt ? std::optional(std::ceil(*quota.clearsAt - quota.now)) : std::nullopt)},
            {"ttl_ms", quota.neverExpires ? QJsonValue(-1) : finite(ttl)}};
}

QJsonObject replayJson(const RequestReplay& replay, double width)
{
    return {{"admitted", replay.admitted()},
            {"denied", replay.denied()},
            {"worst_window", replay.worstWindow(width).count}};
}

} // namespace scoreline::app
