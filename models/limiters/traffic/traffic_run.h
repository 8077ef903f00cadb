#pragma once

#include "models/base/async/batch_work.h"
#include "models/limiters/sliding_log/request_replay.h"
#include "models/limiters/traffic/traffic_plan.h"

namespace scoreline::limiters {

struct TrafficReport {
    /// "5 admitted and 35 denied. The worst window let 5 through."
    [[nodiscard]] QString text(const LimiterRule& rule) const;

    /// The decisions, at the times that the limiter used, in the key's unit.
    RequestReplay decided;
    /// Requests whose replies were lost.
    qint64 unknown = 0;
    BatchOutcome ending;
};

using DecisionWatcher = std::function<void(const LimiterDecision&)>;

/// How long the plan must wait for its boundary. Zero for any other shape.
Duration waitBeforeTraffic(const Clock& clock, const LimiterRule& rule, const TrafficPlan& plan);

/// Sends the plan's requests through the limiter to the real key, in real time, over separate connections.
Task<TrafficReport> sendTraffic(Session& session, LimiterKey target, TrafficPlan plan, Force force,
                                ProgressControl control = {}, DecisionWatcher onDecision = {});

} // namespace scoreline::limiters
