#pragma once

#include "models/base/async/batch_work.h"
#include "models/limiters/sliding_log/request_replay.h"
#include "models/limiters/traffic/scratch_limiters.h"
#include "models/limiters/traffic/traffic_plan.h"

namespace scoreline::limiters {

inline constexpr double defaultSkewInWindows = 0.25;

struct LimiterRun {
    LimiterKind kind = LimiterKind::Sliding;
    /// At the requests' true times, not by the clients' clocks. A fixed window starts at 0.
    RequestReplay replay;
    WorstWindow worst;
    /// Set if the user has no permission to run this limiter.
    std::optional<Error> denial;
};

/// The same traffic through each limiter. Times are in the unit of the plan's codec.
struct LimiterComparison {
    /// A sentence on which limiters kept to the limit.
    [[nodiscard]] QString summary() const;
    /// One line on why the limiter did or did not exceed the limit.
    [[nodiscard]] QString explanation(const LimiterRun& run) const;
    /// Describes how the comparison was run.
    [[nodiscard]] QString method() const;
    [[nodiscard]] bool exceeds(const LimiterRun& run) const { return run.worst.count > rule.limit; }

    LimiterRule rule;
    TrafficPlan plan;
    /// The difference between the fastest and the slowest of the skewed clocks.
    double skew = 0;
    QList<LimiterRun> runs;
    qint64 sent = 0;
    BatchOutcome ending;
    /// Why the scratch keys could not be removed. They then expire by their TTL.
    std::optional<Error> cleanupProblem;
};

/// Runs the limiters on the server, with scratch keys named after `key` and a simulated clock. `key` itself
/// is never touched. Simultaneous requests are sent together, over separate connections.
Task<LimiterComparison> compareLimiters(Session& session, QByteArray key, LimiterRule rule, TrafficPlan plan,
                                        std::optional<Span> skew = {}, ProgressControl control = {});

} // namespace scoreline::limiters
