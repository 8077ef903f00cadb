#pragma once

#include "models/limiters/sliding_log/limiter.h"

namespace scoreline::limiters {

struct RequestVerdict {
    double at = 0;
    bool admitted = false;
    bool operator==(const RequestVerdict&) const = default;
};

/// The most requests admitted in any (t - width, t], and the times of the first and last of them.
struct WorstWindow {
    qint64 count = 0;
    ScoreRange span{0, 0};
};

/// One limiter's decisions on a series of requests.
struct RequestReplay {
    /// The sliding window of admit.lua. `times` must be in order.
    static RequestReplay sliding(const QList<double>& times, qint64 limit, double width);
    /// A counter that resets at each multiple of `width`.
    static RequestReplay fixed(const QList<double>& times, qint64 limit, double width);

    [[nodiscard]] qint64 admitted() const;
    [[nodiscard]] qint64 denied() const { return verdicts.size() - admitted(); }
    [[nodiscard]] WorstWindow worstWindow(double width) const;

    /// In order of time.
    QList<RequestVerdict> verdicts;
};

inline constexpr qint64 maxReplayedRequests = 10'000;

/// A key's recorded requests under another rule.
struct WhatIf {
    /// "At 3 per 60s, 2 of 5 recorded requests would have been denied."
    [[nodiscard]] QString summary() const;
    /// The replay's limitations, as sentences.
    [[nodiscard]] QStringList caveats() const;

    LimiterKey target;
    double now = 0;
    /// Oldest first. Each replay has a verdict for each of them.
    QList<Member> requests;
    /// With every request marked as admitted.
    RequestReplay recorded;
    RequestReplay sliding;
    RequestReplay fixed;
    /// The number of older requests beyond maxReplayedRequests, which were not replayed.
    qint64 leftOut = 0;
};

/// Only reads, and needs no scripting.
Task<WhatIf> replayRecorded(Session& session, LimiterKey target);

} // namespace scoreline::limiters
