#include "ui/views/limiter/limiter_text.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/rule_hints.h"

namespace scoreline::views {

using namespace limiters;

namespace {

QString clockText(double score, ScoreCodec codec)
{
    const std::optional<Instant> time = codec.instantOf(score);
    return time ? zonedTimeText(*time) : codec.pointText(score);
}

} // namespace

PaneSummary usageSummary(const LimiterKey& target, const QByteArray& subject, const LimiterUsage& usage)
{
    const ScoreCodec codec = target.facts.codec;
    const QString name = previewText(subject, 40);
    const QString used = tr("%1 of %2 used").arg(countText(usage.used), countText(target.rule.limit));
    if (usage.remaining > 0) {
        return {Tone::Neutral, tr("%1 has %2, %3 remaining.").arg(name, used, countText(usage.remaining)),
                tr("The next request will be admitted immediately.")};
    }
    const double slot = usage.nextSlot(codec);
    const QString next =
        recordsDenials(target.facts)
            ? tr("The next request will be admitted in %1, at %2, unless the client retries before then.")
            : tr("The next request will be admitted in %1, at %2.");
    return {Tone::Warning, tr("%1 is throttled: %2.").arg(name, used),
            next.arg(codec.lengthText(slot - usage.now), clockText(slot, codec))};
}

PaneSummary ruleQuestion(ScoreCodec codec, std::optional<Duration> suggestedWindow)
{
    return {Tone::Neutral, tr("What is this key's limit?"),
            suggestedWindow
                ? tr("Redis does not store it. The key's TTL suggests a window of %1. Type the limit and "
                     "press Enter.")
                      .arg(spanText(*suggestedWindow))
                : tr("Redis does not store it. Enter the limit and the window's length, such as 5 per %1.")
                      .arg(codec.isTime() ? "60s" : "60")};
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

void addLimiterFacts(Details& details, const LimiterStatus& status, const LimiterKey& target)
{
    if (status.timeToLive) {
        details.fact(tr("TTL"), durationText(*status.timeToLive));
    } else if (status.neverExpires) {
        details.fact(tr("TTL"), tr("none (never expires)"),
                     target.facts.codec.isTime() ? Tone::Warning : Tone::Neutral);
    }
    if (status.stale > 0) {
        details.fact(tr("Old requests"), tr("%1 still stored").arg(countText(status.stale)));
    }
    if (status.ahead > 0) {
        details.fact(tr("Future"), tr("%1 dated after now").arg(countText(status.ahead)), Tone::Warning);
    }
    if (const QStringList notes = limiterNotes(target, status.usage.used); !notes.isEmpty()) {
        details.heading(tr("This key's limiter")).paragraph(notes.join(u' '));
    }
}

} // namespace scoreline::views
