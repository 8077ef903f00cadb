#include "models/health/doctor/quota_checks.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/doctor/checks.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/subjects/quota_text.h"

#include <cmath>

namespace scoreline::health {

using namespace limiters;

namespace {

/// The counter's TTL is its window.
bool resetsByExpiring(const KeyReading& key)
{
    const LimiterLayout& layout = key.address->layout;
    return layout.storage == LimiterLayout::Storage::Counter && !layout.hasWindowNumber();
}

Verdict checkQuotaExpires(const KeyReading& key)
{
    if (!key.neverExpires || key.address->layout.library == redissonLibrary) {
        return {};
    }
    Finding finding{.message =
                        tr("This rate-limit key has no TTL, so it stays in memory after its last request."),
                    .remedy = tr("Set a TTL in the same script that writes the key."),
                    .evidence = {{tr("TTL"), tr("none")}, {tr("Used"), usedText(*key.quota)}},
                    .view = "window"};
    if (resetsByExpiring(key)) {
        const bool isBlocked = key.quota->isThrottled();
        finding.severity = isBlocked ? Severity::Critical : Severity::Warning;
        finding.message =
            isBlocked ? tr("This counter is at its limit and has no TTL, so its subject stays blocked.")
                      : tr("This counter has no TTL, so it never resets, and will block its subject "
                           "for good at the limit.");
        finding.remedy =
            tr("Reset the key. Run INCR and EXPIRE in one script, so that a crash cannot part them.");
    }
    return finding;
}

Verdict checkQuotaOutlastsKey(const KeyReading& key)
{
    const std::optional<double> width = key.rule.width();
    if (resetsByExpiring(key) || !key.quota->timeToLive) {
        return {};
    }
    if (!width) {
        return unknownWindow();
    }
    if (key.quota->expiresEarlyBy <= std::max(*width / 10, 1000.0)) {
        return {};
    }
    return Finding{
        .severity = Severity::Critical,
        .message = tr("The key expires %1 before its requests stop counting. The limit resets early.")
                       .arg(ScoreCodec().lengthText(key.quota->expiresEarlyBy)),
        .remedy = tr("Let the key live for as long as its requests count. EXPIRE takes seconds, and "
                     "PEXPIRE milliseconds."),
        .evidence = {{tr("TTL left"), durationText(*key.quota->timeToLive)}, {tr("Rule"), key.rule.text()}},
        .view = "window"};
}

Verdict checkKeyOutlastsQuota(const KeyReading& key)
{
    const Quota& quota = *key.quota;
    const QString& library = key.address->layout.library;
    // These two lengthen the TTL to block a subject.
    const bool mayBeBlock =
        (library == flexibleLibrary || library == fastifyLibrary) && !(quota.remaining() > 0);
    if (!quota.timeToLive || mayBeBlock || library == redissonLibrary) {
        return {};
    }
    const std::optional<double> width = key.rule.width();
    if (!width) {
        return unknownWindow();
    }
    const double needed =
        resetsByExpiring(key) ? *width : std::max(*width, quota.clearsAt.value_or(0) - quota.now);
    const double seconds = secondsOf(*quota.timeToLive);
    if (seconds < std::max(longTtlWindows * needed / 1000, minLongTtlSeconds)) {
        return {};
    }
    const QString ratio =
        tr("The TTL is %1 times the window of %2.")
            .arg(countText(std::llround(seconds * 1000 / *width)), ScoreCodec().lengthText(*width));
    return Finding{
        .severity = resetsByExpiring(key) && quota.isThrottled() ? Severity::Critical : Severity::Warning,
        .message = ratio + u' ' +
                   (resetsByExpiring(key) ? tr("The counter resets only when it expires.")
                                          : tr("The key stays in memory long after it is needed.")),
        .remedy = tr("Check the unit: EXPIRE takes seconds, and PEXPIRE milliseconds."),
        .evidence = {{tr("TTL left"), durationText(*quota.timeToLive)}, {tr("Rule"), key.rule.text()}},
        .view = "window"};
}

} // namespace

const QList<QuotaCheck>& quotaChecks()
{
    static const QList<QuotaCheck> checks{{"no-ttl", checkQuotaExpires},
                                          {"ttl-shorter-than-window", checkQuotaOutlastsKey},
                                          {"ttl-longer-than-window", checkKeyOutlastsQuota}};
    return checks;
}

} // namespace scoreline::health
