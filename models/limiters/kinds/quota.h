#pragma once

#include "models/limiters/sliding_log/limiter.h"

namespace scoreline::limiters {

/// As much of a limiter's rule as is known.
struct KnownRule {
    static KnownRule of(const Pattern& pattern) { return {pattern.limit, pattern.window, pattern.burst}; }

    /// This rule, with what it lacks taken from `other`.
    [[nodiscard]] KnownRule filledFrom(const KnownRule& other) const;
    void applyTo(Pattern& pattern) const;
    /// Fails if a known part is out of range, or does not suit the scores.
    [[nodiscard]] Result<Done> check(ScoreCodec codec) const;

    /// The most requests that are allowed at once.
    [[nodiscard]] std::optional<qint64> capacity(Algorithm algorithm) const;
    /// The window in the codec's unit.
    [[nodiscard]] std::optional<double> width(ScoreCodec codec = {}) const;
    /// "5 per 60s", "10 per 1s, burst 50". Empty if nothing is known.
    [[nodiscard]] QString text() const;

    bool operator==(const KnownRule&) const = default;

    std::optional<qint64> limit;
    std::optional<Span> window;
    /// Only for a token bucket and GCRA. Without it, the limit is the burst.
    std::optional<qint64> burst;
};

struct CurvePoint {
    double at = 0;
    double used = 0;
};

/// What a limiter of any kind allows one subject. nullopt is unknown. Times are scores in the key's unit,
/// which is milliseconds unless the key is a sorted set.
struct Quota {
    [[nodiscard]] bool isThrottled() const { return nextAllowed > now; }
    [[nodiscard]] std::optional<qint64> remaining() const;
    /// Whole milliseconds, or score units on a plain key. Infinite if it never ends.
    [[nodiscard]] std::optional<double> retryAfter() const;
    /// Sets `timeToLive` and `neverExpires` for a key that exists.
    void setExpiry(std::optional<double> expiresAt, double runningNow);

    Algorithm algorithm = Algorithm::SlidingLog;
    /// The subject's newest key, or the one that its next request would create.
    QByteArray key;
    ScoreCodec codec;
    double now = 0;
    /// Without a window, a sliding log gives all the requests that it stores.
    std::optional<qint64> used;
    std::optional<qint64> capacity;
    /// `now` if a request is allowed at once. Infinite for a counter that never resets.
    std::optional<double> nextAllowed;
    /// When nothing is used any more, if no further request arrives. Without the rule, it may be
    /// the key's expiry, which is no earlier.
    std::optional<double> clearsAt;
    /// The way there, from now on, in straight lines. Empty for a sliding log, whose requests give it.
    QList<CurvePoint> curve;

    bool exists = false;
    std::optional<Duration> timeToLive;
    bool neverExpires = false;
    /// How much sooner the key expires than the rule would clear it.
    double expiresEarlyBy = 0;

    /// A counter's window and count, and for a sliding counter the count of the window before.
    std::optional<double> windowEnd;
    qint64 count = 0;
    qint64 previousCount = 0;
    /// A bucket's content as it is stored.
    std::optional<double> storedTokens;
    std::optional<double> refilledAt;
    std::optional<LimiterStatus> log;
};

} // namespace scoreline::limiters
