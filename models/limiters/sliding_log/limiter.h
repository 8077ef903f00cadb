#pragma once

#include "models/keys/facts/safety.h"

namespace scoreline::limiters {

inline constexpr qint64 maxRequestLimit = 1'000'000'000;

/// At most `limit` requests in any (now - width, now].
struct LimiterRule {
    static Result<LimiterRule> make(qint64 limit, const Span& window, ScoreCodec codec);

    /// The window length as the limiter script takes it: milliseconds, or score units on a plain key.
    [[nodiscard]] double length() const;
    /// "5 per 60s"
    [[nodiscard]] QString text() const;

    bool operator==(const LimiterRule&) const = default;

    qint64 limit = 1;
    Span window;
    /// The window in the key's unit.
    double width = 0;
};

/// A limiter's key and its rule.
struct LimiterKey {
    KeyFacts facts;
    LimiterRule rule;
};

/// From `at` on, the window holds `count` of the known requests.
struct CountStep {
    double at = 0;
    qint64 count = 0;
    bool operator==(const CountStep&) const = default;
};

struct LimiterUsage {
    /// The score at which the next slot becomes free.
    [[nodiscard]] double nextSlot(ScoreCodec codec) const;

    double now = 0;
    qint64 used = 0;
    qint64 remaining = 0;
    /// The wait for a free slot: whole milliseconds, or score units on a plain key. 0 if one is free now.
    double retryAfter = 0;
};

struct LimiterStatus {
    LimiterUsage usage;
    /// How many of the used slots have scores in a different unit from the key's.
    qint64 inOtherUnits = 0;
    /// Requests that have left the window but were not pruned yet.
    qint64 stale = 0;
    /// Requests dated after now.
    qint64 ahead = 0;
    /// nullopt if the key has no TTL, or the user has no permission to read it.
    std::optional<Duration> timeToLive;
    bool neverExpires = false;
    /// The newest requests up to now, oldest first.
    QList<Member> requests;
    /// By name, for requests that may count for more than one.
    QHash<QByteArray, qint64> weights;
    /// Only if the window holds more requests than are listed: its count at even intervals, from one window
    /// ago to one window ahead.
    QList<CountStep> sampledCounts;
};

struct LimiterDecision {
    bool allowed = false;
    /// The id was in the window already, so it was not counted again.
    bool repeated = false;
    qint64 pruned = 0;
    LimiterUsage usage;
};

/// Only reads, and needs no scripting. Each request counts in the unit of its own score. Lists at most
/// `maxRequests` requests.
Task<LimiterStatus> readLimiter(Session& session, KeyFacts facts, LimiterRule rule, qint64 maxRequests = 0);

/// Runs the limiter once. An empty id gets a random one.
Task<LimiterDecision> sendRequest(Session& session, KeyFacts facts, LimiterRule rule, QByteArray id,
                                  Force force);

/// Fails for the key of any other kind of limiter.
Result<Done> checkIsSortedSetLog(const KeyFacts& facts);

/// The safety checks to run before sending requests to the key.
Task<Done> checkRequests(Session& session, LimiterKey target, Force force);

/// Runs the limiter once for each id, in one round trip. Call checkRequests() first.
Task<QList<Result<LimiterDecision>>> decideEach(Session& session, LimiterKey target, QList<QByteArray> ids);

/// How far in the future a request may be dated and still count, to allow for a client whose clock is ahead.
double clockLagTolerance(const Clock& clock, const LimiterRule& rule, ScoreCodec codec);

const Script& admitScript();

} // namespace scoreline::limiters
