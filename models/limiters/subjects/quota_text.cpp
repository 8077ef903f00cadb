#include "models/limiters/subjects/quota_text.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/sliding_log/rule_hints.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

/// For TTLs that are rounded up to a second.
constexpr double blockSlackMs = 1500;

QStringList sortedSetNotes(const KeyFacts& facts, const Quota& quota)
{
    QStringList notes;
    if (quota.log->inOtherUnits > 0) {
        notes << otherUnitsNote(*quota.log, facts.codec);
    }
    if (quota.capacity) {
        notes << limiterNotes({facts, {.limit = *quota.capacity}}, quota.log->usage.used);
    }
    return notes;
}

QStringList counterNotes(const KeyFacts& facts, const Quota& quota)
{
    const QString& library = facts.limiter->layout.library;
    const std::optional<double> width = KnownRule::of(facts.pattern).width();
    QStringList notes;
    if (quota.capacity && quota.used > quota.capacity) {
        notes << tr("The counter includes denied requests, which is why it is above the limit.");
    }
    if (facts.limiter->layout.mayResetSooner) {
        notes << tr(
            "The name ends in a time. If the limiter starts a new key for each window, this one stops "
            "counting before it expires.");
    } else if (quota.neverExpires && library == flexibleLibrary) {
        notes << tr("%1 gives the counter a TTL at the next request, unless its duration is 0.").arg(library);
    } else if (quota.neverExpires && hasNamePart(facts.key, "rl:")) {
        notes << tr("If the limiter is %1, it starts a counter that has no TTL again at the next request.")
                     .arg(expressLibrary);
    } else if (width && quota.timeToLive && quota.clearsAt > quota.now + *width + blockSlackMs) {
        notes << tr(
            "The counter resets later than one window from now. Either the limiter has lengthened its "
            "TTL to block this subject, or the TTL is wrong.");
    }
    if (quota.isThrottled() && library == fastifyLibrary) {
        notes << tr("With continueExceeding or exponentialBackoff, each retry delays the reset.");
    }
    return notes;
}

} // namespace

QString usedText(const Quota& quota)
{
    if (quota.used) {
        return quota.capacity ? tr("%1 of %2").arg(countText(*quota.used), countText(*quota.capacity))
                              : countText(*quota.used);
    }
    if (quota.storedTokens) {
        return countText(std::llround(std::clamp(std::floor(*quota.storedTokens), 0.0, 1e18)),
                         tr("%1 token left"), tr("%1 tokens left"));
    }
    return tr("unknown");
}

QString nextAllowedText(const Quota& quota)
{
    if (!quota.nextAllowed) {
        const bool isBounded = quota.clearsAt && std::isfinite(*quota.clearsAt);
        return isBounded ? tr("within %1").arg(quota.codec.lengthText(*quota.clearsAt - quota.now))
                         : tr("unknown");
    }
    if (std::isinf(*quota.nextAllowed)) {
        return tr("never");
    }
    return quota.isThrottled() ? quota.codec.relativeText(*quota.nextAllowed, quota.now) : tr("now");
}

QString timeToLiveText(const Quota& quota)
{
    if (quota.timeToLive) {
        return durationText(*quota.timeToLive);
    }
    if (quota.neverExpires) {
        return tr("none (never expires)");
    }
    return quota.exists ? tr("unknown") : tr("gone");
}

QString momentText(double score, const Quota& quota)
{
    const ScoreCodec codec = quota.codec;
    const std::optional<Instant> time = codec.instantOf(score);
    const bool isSoon = time && score - quota.now < codec.lengthOf(Duration(20h));
    return tr("in %1, at %2")
        .arg(codec.lengthText(score - quota.now), isSoon ? zonedTimeText(*time) : codec.pointText(score));
}

QString recoveryText(const Quota& quota)
{
    if (quota.refilledAt && !quota.used) {
        return tr("The bucket was last refilled %1.")
            .arg(quota.codec.relativeText(*quota.refilledAt, quota.now));
    }
    if (quota.clearsAt <= quota.now || quota.algorithm == Algorithm::SlidingLog) {
        return {};
    }
    if (std::isinf(*quota.clearsAt)) {
        return tr("The counter has no TTL, so it never resets.");
    }
    const QString wait = quota.codec.lengthText(*quota.clearsAt - quota.now);
    switch (quota.algorithm) {
    case Algorithm::FixedWindow:
        return tr("The counter resets in %1.").arg(wait);
    case Algorithm::TokenBucket:
        return tr("The bucket is full again in %1.").arg(wait);
    case Algorithm::Gcra:
        return tr("The whole burst is available again in %1.").arg(wait);
    default:
        return tr("The count fades to zero in %1.").arg(wait);
    }
}

QString limiterKindText(Algorithm algorithm, bool isGuess)
{
    return isGuess ? tr("%1, guessed").arg(algorithmText(algorithm)) : algorithmText(algorithm);
}

QStringList quotaNotes(const KeyFacts& facts, const Quota& quota)
{
    if (!facts.limiter) {
        return sortedSetNotes(facts, quota);
    }
    QStringList notes =
        quota.algorithm == Algorithm::FixedWindow ? counterNotes(facts, quota) : QStringList();
    if (facts.roleIsGuess()) {
        notes << tr("Its kind, %1, is guessed from the key's name and value.")
                     .arg(algorithmText(quota.algorithm));
    }
    if (quota.isThrottled() && facts.limiter->layout.library == upstashLibrary) {
        notes
            << tr("%1 also remembers a denial in the memory of the service, which may outlast this time and "
                  "a reset.")
                   .arg(upstashLibrary);
    }
    return notes;
}

} // namespace scoreline::limiters
