#pragma once

#include "models/base/async/batch_work.h"
#include "models/limiters/request_replay.h"
#include "models/limiters/traffic_plan.h"

namespace scoreline::limiters {

struct TrafficReport {
    /// "5 admitted and 35 denied. The worst window let 5 through."
    [[nodiscard]] QString text(const WindowRule& rule) const;

    /// At the times that the limiter used, in the key's unit.
    RequestReplay decided;
    /// Requests whose replies were lost.
    qint64 unknown = 0;
    Ending ending;
};

using DecisionWatcher = std::function<void(const WindowDecision&)>;

/// How long the plan must wait for its boundary. Zero for any other shape.
Duration waitBeforeTraffic(const Clock& clock, const WindowRule& rule, const TrafficPlan& plan);

/// Sends the plan's requests through the limiter to the real key, in real time, over connections of its own.
Task<TrafficReport> sendTraffic(Session& session, RuledKey target, TrafficPlan plan, Force force,
                                Steering steering = {}, DecisionWatcher onDecision = {});

} // namespace scoreline::limiters
