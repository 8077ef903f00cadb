#include "ui/views/limiter/limiter_text.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/limiters/subjects/quota_text.h"

#include <cmath>

namespace scoreline::views {

using namespace limiters;

namespace {

QString clockText(double score, ScoreCodec codec)
{
    const std::optional<Instant> time = codec.instantOf(score);
    return time ? zonedTimeText(*time) : codec.pointText(score);
}

PaneSummary ruleQuestion(const KeyFacts& facts, const QString& name, const Quota& quota,
                         std::optional<Duration> suggestedWindow)
{
    if (!facts.limiter) {
        const QString stored =
            countText(quota.used.value_or(0), tr("It holds %1 request."), tr("It holds %1 requests."));
        const QString request =
            suggestedWindow ? tr("The key's TTL suggests a window of %1. Type the limit and press Enter.")
                                  .arg(spanText(*suggestedWindow))
                            : tr("Enter the limit and the window's length, such as 5 per %1.")
                                  .arg(facts.codec.isTime() ? "60s" : "60");
        return {Tone::Neutral, tr("What is this key's limit?"),
                QStringList{tr("Redis does not store it."), stored, request}.join(u' ')};
    }
    QString headline = tr("%1 has %2.").arg(name, usedText(quota));
    if (quota.used) {
        headline =
            tr("%1 has %2 counted.").arg(name, countText(*quota.used, tr("%1 request"), tr("%1 requests")));
    } else if (!quota.storedTokens) {
        headline = tr("%1 has used some of its limit.").arg(name);
    }
    QString question = tr("Whether it is throttled depends on the rule, which Redis does not store.");
    if (quota.remaining()) {
        question =
            tr("It is at its limit, unless the time in the key's name means that this window is over.");
    } else if (quota.nextAllowed) {
        question = tr("This limiter admits the next request at once. Redis does not store its rule.");
    }
    return {Tone::Neutral, headline, (recoveryText(quota) + u' ' + question).trimmed()};
}

QString ruleSourceText(const LimiterLayout& layout)
{
    if (layout.limit) {
        return layout.storage == LimiterLayout::Storage::Permits ? tr("from its hash")
                                                                 : tr("from the key's name");
    }
    return layout.window ? tr("the window is from the key's name") : QString();
}

void addStoredState(Details& details, const Quota& quota)
{
    if (quota.algorithm == Algorithm::SlidingCounter && quota.windowEnd) {
        details.fact(tr("This window"), countText(quota.count))
            .fact(tr("Previous"), countText(quota.previousCount));
    }
    if (quota.storedTokens && quota.refilledAt) {
        details.fact(tr("Stored"), tr("%1 tokens, %2")
                                       .arg(QString::number(*quota.storedTokens, 'g', 6),
                                            quota.codec.relativeText(*quota.refilledAt, quota.now)));
    }
    if (quota.algorithm == Algorithm::Gcra && quota.clearsAt > quota.now) {
        details.fact(tr("Arrival time"), clockText(*quota.clearsAt, quota.codec));
    }
    if (quota.log && quota.log->stale > 0) {
        details.fact(tr("Old requests"), tr("%1 still stored").arg(countText(quota.log->stale)));
    }
    if (quota.log && quota.log->ahead > 0) {
        details.fact(tr("Future"), tr("%1 dated after now").arg(countText(quota.log->ahead)), Tone::Warning);
    }
}

} // namespace

PaneSummary quotaSummary(const KeyFacts& facts, const QByteArray& subject, const Quota& quota,
                         std::optional<Duration> suggestedWindow)
{
    const QString name = previewText(subject, 40);
    if (!quota.remaining() || !quota.nextAllowed) {
        return ruleQuestion(facts, name, quota, suggestedWindow);
    }
    PaneSummary summary{
        Tone::Neutral,
        tr("%1 has %2 used, %3 remaining.").arg(name, usedText(quota), countText(*quota.remaining())),
        (tr("This limiter admits the next request at once.") + u' ' + recoveryText(quota)).trimmed()};
    if (quota.isThrottled()) {
        const QString next =
            recordsDenials(facts)
                ? tr("The next request will be admitted %1, unless the client retries before then.")
                : tr("The next request will be admitted %1.");
        const bool isForGood = std::isinf(*quota.nextAllowed);
        summary = {isForGood ? Tone::Danger : Tone::Warning,
                   tr("%1 is throttled: %2 used.").arg(name, usedText(quota)),
                   isForGood ? tr("The counter has no TTL, so it never resets.")
                             : next.arg(momentText(*quota.nextAllowed, quota))};
    }
    if (quota.log && quota.log->inOtherUnits > 0) {
        summary.tone = Tone::Warning;
        summary.detail += u' ' + otherUnitsNote(*quota.log, facts.codec);
    }
    return summary;
}

void addDecisionSteps(Details& details, const LimiterDecision& decision, const LimiterKey& target)
{
    const ScoreCodec codec = target.facts.codec;
    const bool recorded = decision.allowed && !decision.repeated;
    const QString found = countText(decision.usage.used - (recorded ? 1 : 0));
    const QString length = codec.lengthText(target.rule.width);
    const QString expiry =
        codec.isTime() ? tr("TTL set to %1").arg(length) : tr("no TTL: scores are not timestamps");
    details
        .paragraph((decision.allowed ? tr("Admitted at %1") : tr("Denied at %1"))
                       .arg(clockText(decision.usage.now, codec)),
                   decision.allowed ? Tone::Good : Tone::Danger)
        .fact(tr("1 Prune"), tr("%1 older than %2").arg(countText(decision.pruned), length))
        .fact(tr("2 Count"), tr("%1 in the window").arg(found))
        .fact(tr("3 Decide"), (decision.allowed ? tr("%1 is below %2") : tr("%1 is not below %2"))
                                  .arg(found, countText(target.rule.limit)))
        .fact(tr("4 Record"), recorded ? tr("this request") : tr("nothing"))
        .fact(tr("5 Expire"), recorded ? expiry : tr("TTL unchanged"));
}

void addQuotaFacts(Details& details, const KeyFacts& facts, const Quota& quota)
{
    if (facts.limiter) {
        details.heading(tr("Limiter"))
            .fact(tr("Kind"), limiterKindText(quota.algorithm, facts.roleIsGuess()));
        if (const QString& library = facts.limiter->layout.library; !library.isEmpty()) {
            details.fact(tr("Library"), library);
        }
        const QString rule = KnownRule::of(facts.pattern).text();
        const QString source = ruleSourceText(facts.limiter->layout);
        details.fact(tr("Rule"), rule.isEmpty()     ? tr("not known")
                                 : source.isEmpty() ? rule
                                                    : rule + "; " + source);
    }
    if (quota.exists && (quota.timeToLive || quota.neverExpires)) {
        const bool isOnPurpose = !facts.codec.isTime() || (facts.limiter && facts.isSortedSet);
        details.fact(tr("TTL"), timeToLiveText(quota),
                     quota.neverExpires && !isOnPurpose ? Tone::Warning : Tone::Neutral);
    }
    addStoredState(details, quota);
    if (const QStringList notes = quotaNotes(facts, quota); !notes.isEmpty()) {
        details.heading(tr("This key's limiter")).paragraph(notes.join(u' '));
    }
}

} // namespace scoreline::views
