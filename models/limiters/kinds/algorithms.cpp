#include "models/limiters/kinds/algorithms.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

/// Keeps a level that is whole but for rounding from counting as one more.
constexpr double levelNoise = 1e-6;
constexpr int maxRefillsDrawn = 200;

qint64 wholeRequests(double level)
{
    return std::llround(std::clamp(std::ceil(level - levelNoise), 0.0, 1e18));
}

Quota quotaAt(double now, Algorithm algorithm, const KnownRule& rule)
{
    return {.algorithm = algorithm, .now = now, .capacity = rule.capacity(algorithm)};
}

void markUnused(Quota& quota)
{
    quota.used = 0;
    quota.nextAllowed = quota.clearsAt = quota.now;
    quota.curve = {{quota.now, 0}};
}

/// A bucket that refills without steps, and GCRA, are the same thing stored in two ways.
void drainEvenly(Quota& quota, double clearsAt, double interval)
{
    const double level = std::max(clearsAt - quota.now, 0.0) / interval;
    quota.used = wholeRequests(level);
    quota.clearsAt = std::max(clearsAt, quota.now);
    quota.nextAllowed = quota.used < quota.capacity
                            ? quota.now
                            : clearsAt - static_cast<double>(*quota.capacity - 1) * interval;
    quota.curve = {{quota.now, level}, {*quota.clearsAt, 0}};
}

void drainInSteps(Quota& quota, double tokens, double refilledAt, double perStep, double width)
{
    const auto capacity = static_cast<double>(*quota.capacity);
    const auto usedAfter = [&](double steps) { return std::max(capacity - tokens - steps * perStep, 0.0); };
    const auto timeOfHolding = [&](double wanted) {
        const double steps = std::ceil((wanted - tokens) / perStep);
        return steps > 0 ? std::max(refilledAt + steps * width, quota.now) : quota.now;
    };
    const double taken = std::max(std::floor((quota.now - refilledAt) / width), 0.0);
    quota.used = wholeRequests(usedAfter(taken));
    quota.nextAllowed = timeOfHolding(1);
    quota.clearsAt = timeOfHolding(capacity);
    quota.curve = {{quota.now, usedAfter(taken)}};
    for (int step = 1; step <= maxRefillsDrawn && quota.curve.last().used > 0; ++step) {
        const double at = refilledAt + (taken + step) * width;
        quota.curve << CurvePoint{at, quota.curve.last().used} << CurvePoint{at, usedAfter(taken + step)};
    }
    quota.curve.append({*quota.clearsAt, 0});
}

} // namespace

Quota fixedWindowQuota(qint64 count, double resetsAt, const KnownRule& rule, double now)
{
    Quota quota = quotaAt(now, Algorithm::FixedWindow, rule);
    if (resetsAt <= now) {
        markUnused(quota);
        return quota;
    }
    quota.used = quota.count = std::max<qint64>(count, 0);
    quota.windowEnd = quota.clearsAt = resetsAt;
    if (rule.limit || count <= 0) {
        quota.nextAllowed = count < rule.limit.value_or(1) ? now : resetsAt;
    }
    const auto level = static_cast<double>(quota.count);
    quota.curve = {{now, level}, {resetsAt, level}, {resetsAt, 0}};
    return quota;
}

Quota slidingCounterQuota(qint64 previous, qint64 current, double windowEnd, double width,
                          const KnownRule& rule, double now)
{
    for (int shifts = 0; shifts < 2 && windowEnd <= now; ++shifts) {
        previous = std::exchange(current, 0);
        windowEnd += width;
    }
    Quota quota = quotaAt(now, Algorithm::SlidingCounter, rule);
    if (previous <= 0 && current <= 0) {
        markUnused(quota);
        return quota;
    }
    quota.windowEnd = windowEnd;
    quota.previousCount = previous = std::max<qint64>(previous, 0);
    quota.count = current = std::max<qint64>(current, 0);
    const double carried = static_cast<double>(previous) * std::min((windowEnd - now) / width, 1.0);
    quota.used = static_cast<qint64>(carried) + current;
    quota.clearsAt = current > 0 ? windowEnd + width : windowEnd;
    quota.curve = {{now, carried + static_cast<double>(current)},
                   {windowEnd, static_cast<double>(current)},
                   {*quota.clearsAt, 0}};
    // The first whole millisecond at which `count`, fading out until `end`, is below `room`.
    const auto timeBelow = [width](qint64 room, qint64 count, double end) {
        return std::floor(end - static_cast<double>(room) * width / static_cast<double>(count)) + 1;
    };
    if (quota.used < rule.limit.value_or(1)) {
        quota.nextAllowed = now;
    } else if (rule.limit) {
        quota.nextAllowed = current < *rule.limit ? timeBelow(*rule.limit - current, previous, windowEnd)
                                                  : timeBelow(*rule.limit, current, windowEnd + width);
    }
    return quota;
}

Quota tokenBucketQuota(double tokens, double refilledAt, bool refillsInSteps, const KnownRule& rule,
                       double now)
{
    Quota quota = quotaAt(now, Algorithm::TokenBucket, rule);
    quota.storedTokens = tokens;
    quota.refilledAt = refilledAt;
    const std::optional<double> width = rule.width();
    if (!rule.limit || !width) {
        quota.nextAllowed = tokens >= 1 ? std::optional(now) : std::nullopt;
    } else if (refillsInSteps) {
        drainInSteps(quota, tokens, refilledAt, static_cast<double>(*rule.limit), *width);
    } else {
        const double interval = *width / static_cast<double>(*rule.limit);
        const double missing = static_cast<double>(*quota.capacity) - tokens;
        drainEvenly(quota, refilledAt + missing * interval, interval);
    }
    return quota;
}

Quota gcraQuota(double arrivalTime, const KnownRule& rule, double now)
{
    Quota quota = quotaAt(now, Algorithm::Gcra, rule);
    const std::optional<double> width = rule.width();
    if (arrivalTime <= now) {
        markUnused(quota);
    } else if (rule.limit && width) {
        drainEvenly(quota, arrivalTime, *width / static_cast<double>(*rule.limit));
    } else {
        quota.clearsAt = arrivalTime;
    }
    return quota;
}

Quota listedLogQuota(const QList<Member>& newest, const QHash<QByteArray, qint64>& weights, qint64 used,
                     double blockingAt, const KnownRule& rule, double now)
{
    Quota quota = quotaAt(now, Algorithm::SlidingLog, rule);
    quota.used = used;
    LimiterStatus log{.usage = {.now = now, .used = used}, .requests = newest, .weights = weights};
    const std::optional<double> width = rule.width();
    if (width && (rule.limit || used == 0)) {
        log.usage.remaining = std::max<qint64>(rule.limit.value_or(1) - used, 0);
        log.usage.retryAfter =
            log.usage.remaining > 0 ? 0 : std::max(std::ceil(blockingAt + *width - now), 1.0);
        quota.nextAllowed = now + log.usage.retryAfter;
    }
    if (width) {
        quota.clearsAt = newest.isEmpty() ? now : std::max(newest.last().score + *width, now);
        QList<CountStep> ahead;
        qint64 listed = 0;
        for (auto request = newest.crbegin(); request != newest.crend() && request->score + *width > now;
             ++request) {
            ahead.prepend({request->score + *width, listed});
            listed += weights.value(request->name, 1);
        }
        if (listed < used) {
            log.sampledCounts = QList<CountStep>{{now, used}} + ahead;
        }
    } else {
        quota.capacity.reset();
    }
    quota.log = log;
    return quota;
}

void clearAtExpiry(Quota& quota, double expiresAt)
{
    if (!quota.clearsAt && std::isfinite(expiresAt)) {
        quota.clearsAt = std::max(expiresAt, quota.now);
    }
    if (quota.clearsAt <= expiresAt) {
        return;
    }
    const double end = std::max(expiresAt, quota.now);
    quota.expiresEarlyBy = *quota.clearsAt - expiresAt;
    quota.clearsAt = end;
    if (quota.nextAllowed > end) {
        quota.nextAllowed = end;
    }
    if (quota.log && quota.nextAllowed) {
        quota.log->usage.retryAfter = std::ceil(*quota.nextAllowed - quota.now);
    }
    const auto cut =
        std::ranges::find_if(quota.curve, [end](const CurvePoint& point) { return point.at > end; });
    if (cut != quota.curve.begin() && cut != quota.curve.end()) {
        const CurvePoint before = *std::prev(cut);
        const double level = std::lerp(before.used, cut->used, (end - before.at) / (cut->at - before.at));
        quota.curve.resize(cut - quota.curve.begin());
        quota.curve << CurvePoint{end, level} << CurvePoint{end, 0};
    }
}

} // namespace scoreline::limiters
