#include "models/limiters/kinds/counter_reading.h"

#include "models/base/values/bytes.h"
#include "models/limiters/kinds/algorithms.h"
#include "models/limiters/kinds/layout_recognition.h"
#include "models/limiters/kinds/limiter_names.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

double widthOf(const LimiterLayout& layout)
{
    return ScoreCodec().lengthOf(layout.window.value_or(1s));
}

qint64 windowIndexAt(const LimiterLayout& layout, double now)
{
    return std::llround(std::floor(now / widthOf(layout)));
}

qint64 countIn(const StoredValue& value)
{
    return std::llround(std::clamp(value.number.value_or(0), 0.0, 1e18));
}

Quota numberedQuota(const LimiterLayout& layout, const KnownRule& rule, const StoredValue& current,
                    const StoredValue& previous, double now)
{
    const double width = widthOf(layout);
    const double end = static_cast<double>(windowIndexAt(layout, now) + 1) * width;
    bool slides = layout.algorithm == Algorithm::SlidingCounter;
    // Upstash gives both kinds the same names.
    if (layout.library == upstashLibrary && (current.exists() || previous.exists())) {
        slides = current.exists() ? outlivesNextWindow(current, end, width)
                                  : outlivesNextWindow(previous, end - width, width);
    }
    return slides ? slidingCounterQuota(countIn(previous), countIn(current), end, width, rule, now)
                  : fixedWindowQuota(countIn(current), end, rule, now);
}

/// The current key lives for its own window and the next.
Quota pairQuota(const LimiterLayout& layout, const KnownRule& rule, const StoredValue& current,
                const StoredValue& previous, double now)
{
    const double width = widthOf(layout);
    const double end =
        current.expiresAt ? *current.expiresAt - width : previous.expiresAt.value_or(now + width);
    return slidingCounterQuota(countIn(previous), countIn(current), end, width, rule, now);
}

std::optional<Quota> bucketQuota(const LimiterLayout& layout, const KnownRule& rule, const StoredValue& value,
                                 double now)
{
    if (!value.exists()) {
        Quota full = gcraQuota(now, rule, now);
        full.algorithm = Algorithm::TokenBucket;
        return full;
    }
    const std::optional<double> tokens = value.field(layout.tokensField);
    const std::optional<double> refilledAt = millisecondsOf(value.field(layout.timeField));
    if (!tokens || !refilledAt) {
        return std::nullopt;
    }
    return tokenBucketQuota(std::max(*tokens, -static_cast<double>(maxRequestLimit)), *refilledAt,
                            layout.refillsInSteps, rule, now);
}

std::optional<Quota> quotaIn(const LimiterLayout& layout, const KnownRule& rule, const StoredValue& current,
                             const StoredValue& previous, double now)
{
    using Storage = LimiterLayout::Storage;
    if (layout.storage == Storage::Bucket) {
        return bucketQuota(layout, rule, current, now);
    }
    if (current.exists() && !current.number) {
        return std::nullopt;
    }
    if (layout.storage == Storage::ArrivalTime) {
        const std::optional<double> arrival = current.exists() ? arrivalTimeIn(current) : now;
        return arrival ? std::optional(gcraQuota(*arrival, rule, now)) : std::nullopt;
    }
    if (layout.storage == Storage::CounterPair) {
        return pairQuota(layout, rule, current, previous, now);
    }
    if (layout.hasWindowNumber()) {
        return numberedQuota(layout, rule, current, previous, now);
    }
    Quota quota = fixedWindowQuota(
        countIn(current), current.exists() ? current.expiresAt.value_or(infiniteScore) : now, rule, now);
    if (layout.mayResetSooner && quota.isThrottled()) {
        quota.nextAllowed.reset();
    }
    return quota;
}

} // namespace

qint64 windowNumberAt(const LimiterLayout& layout, double now)
{
    return layout.hasWindowNumber() ? windowIndexAt(layout, now) * layout.numberStep : 0;
}

QList<QByteArray> counterKeysOf(const LimiterAddress& address, double now)
{
    const LimiterLayout& layout = address.layout;
    const qint64 number = windowNumberAt(layout, now);
    QList<QByteArray> keys{layout.format.keyOf(address.subject, number)};
    if (layout.storage == LimiterLayout::Storage::CounterPair) {
        keys.append(keys.first() + "/-1");
    } else if (layout.hasWindowNumber() &&
               (layout.algorithm == Algorithm::SlidingCounter || layout.library == upstashLibrary)) {
        keys.append(layout.format.keyOf(address.subject, number - layout.numberStep));
    }
    return keys;
}

Failure unexpectedContent(const QByteArray& key, Algorithm algorithm)
{
    return fail(ErrorKind::WrongType,
                tr("%1 does not hold what a limiter of the kind \"%2\" stores.")
                    .arg(previewText(key), algorithmText(algorithm)),
                tr("Check the key's name, and its description if it has one."));
}

Result<Quota> counterQuotaOf(const LimiterLayout& layout, const KnownRule& rule,
                             std::span<const QByteArray> keys, std::span<const Result<StoredValue>> values,
                             double now, double runningNow)
{
    static const StoredValue missing;
    for (const Result<StoredValue>& value : values) {
        if (!value) {
            return fail(value.error());
        }
    }
    const StoredValue& current = *values.front();
    const StoredValue& previous = values.size() > 1 ? *values.back() : missing;
    std::optional<Quota> quota = quotaIn(layout, rule, current, previous, now);
    if (!quota || (current.exists() && current.type != layout.type())) {
        return unexpectedContent(keys.front(), layout.algorithm);
    }
    const bool isOnlyPrevious = !current.exists() && previous.exists();
    const StoredValue& newest = isOnlyPrevious ? previous : current;
    quota->key = isOnlyPrevious ? keys.back() : keys.front();
    if (newest.exists()) {
        quota->setExpiry(newest.expiresAt, runningNow);
        clearAtExpiry(*quota, newest.expiresAt.value_or(infiniteScore));
    }
    return *std::move(quota);
}

} // namespace scoreline::limiters
