#pragma once

#include "models/keys/facts/safety.h"

namespace scoreline::limiters {

inline constexpr qint64 maxWindowLimit = 1'000'000'000;

/// At most `limit` requests in any (now - width, now].
struct WindowRule {
    static Result<WindowRule> make(qint64 limit, const Span& window, ScoreCodec codec);

    /// The window as the limiter takes it: in milliseconds, or in score units on a plain key.
    [[nodiscard]] double length() const;
    /// "5 per 60s"
    [[nodiscard]] QString text() const;

    bool operator==(const WindowRule&) const = default;

    qint64 limit = 1;
    Span window;
    /// The window in the key's unit.
    double width = 0;
};

/// A key together with the rule that it is judged by.
struct RuledKey {
    KeyFacts facts;
    WindowRule rule;
};

/// From `at` on, the window holds `count` of the known requests.
struct CountStep {
    double at = 0;
    qint64 count = 0;
    bool operator==(const CountStep&) const = default;
};

struct WindowUsage {
    /// The score at which a slot is free.
    [[nodiscard]] double nextSlot(ScoreCodec codec) const;

    double now = 0;
    qint64 used = 0;
    qint64 remaining = 0;
    /// Until a slot is free: whole milliseconds, or score units on a plain key. 0 if one is free now.
    double retryAfter = 0;
};

struct WindowStatus {
    WindowUsage usage;
    /// Of those used, the ones whose scores are in another unit than the key's.
    qint64 inOtherUnits = 0;
    /// Requests that have left the window but were not pruned yet.
    qint64 stale = 0;
    /// Requests dated after now.
    qint64 ahead = 0;
    /// Nothing if the key has no TTL, or the user may not read it.
    std::optional<Duration> timeToLive;
    bool neverExpires = false;
    /// The newest requests up to now, oldest first.
    QList<Member> requests;
    /// If the window holds more than are listed: its count at even steps, from a window ago to a window
    /// ahead.
    QList<CountStep> sampledCounts;
};

struct WindowDecision {
    bool allowed = false;
    /// The id was in the window already, so it was not counted again.
    bool repeated = false;
    qint64 pruned = 0;
    WindowUsage usage;
};

/// Only reads, and needs no scripting. Each request counts in the unit of its own score. Lists at most
/// `mostRequests` requests.
Task<WindowStatus> readWindow(Session& session, KeyFacts facts, WindowRule rule, qint64 mostRequests = 0);

/// Runs the limiter once. An empty id gets a random one.
Task<WindowDecision> sendRequest(Session& session, KeyFacts facts, WindowRule rule, QByteArray id,
                                 Force force);

/// What must hold before requests are sent to the key.
Task<Done> checkRequests(Session& session, RuledKey target, Force force);

/// Runs the limiter once for each id, in one round trip. Call checkRequests() first.
Task<QList<Result<WindowDecision>>> decideEach(Session& session, RuledKey target, QList<QByteArray> ids);

/// How far a request may be dated after now and still count, as from a caller whose clock is ahead.
double clockLagTolerance(const Clock& clock, const WindowRule& rule, ScoreCodec codec);

const Script& admitScript();

} // namespace scoreline::limiters
