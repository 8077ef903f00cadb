#pragma once

#include "models/base/async/batch_work.h"
#include "models/limiters/request_replay.h"
#include "models/limiters/scratch_limiters.h"
#include "models/limiters/traffic_plan.h"

namespace scoreline::limiters {

inline constexpr double usualSkewInWindows = 0.25;

struct LimiterRun {
    LimiterKind kind = LimiterKind::Sliding;
    /// At the requests' true times, whatever the callers' clocks said. A fixed window starts at 0.
    RequestReplay replay;
    WorstWindow worst;
    /// Why the user may not run this limiter.
    std::optional<Error> refusal;
};

/// The same traffic through each limiter. Times are in the unit of the plan's codec.
struct LimiterComparison {
    /// Which limiters kept the limit, in a sentence.
    [[nodiscard]] QString summary() const;
    /// One line on why the limiter let too many through, or did not.
    [[nodiscard]] QString explanation(const LimiterRun& run) const;
    /// How it was run.
    [[nodiscard]] QString method() const;
    [[nodiscard]] bool exceeds(const LimiterRun& run) const { return run.worst.count > rule.limit; }

    WindowRule rule;
    TrafficPlan plan;
    /// Between the fastest and the slowest of the skewed clocks.
    double skew = 0;
    QList<LimiterRun> runs;
    qint64 sent = 0;
    Ending ending;
    /// Why the scratch keys could not be removed. They then go by their TTL.
    std::optional<Error> cleanupProblem;
};

/// Really runs the limiters, on scratch keys beside `key` and on a simulated clock. `key` itself is never
/// touched. Requests of one instant are sent together, over connections of their own.
Task<LimiterComparison> compareLimiters(Session& session, QByteArray key, WindowRule rule, TrafficPlan plan,
                                        std::optional<Span> skew = {}, Steering steering = {});

} // namespace scoreline::limiters
