#pragma once

#include "models/queues/actions/action_planner.h"

namespace scoreline::queues {

/// A library without a planner gets one that refuses everything.
std::unique_ptr<ActionPlanner> plannerFor(Session& session, const DescribedQueue& queue);

std::unique_ptr<ActionPlanner> bullMqPlanner(Session& session, const DescribedQueue& queue);
std::unique_ptr<ActionPlanner> bullPlanner(Session& session, const DescribedQueue& queue);
std::unique_ptr<ActionPlanner> beeQueuePlanner(Session& session, const DescribedQueue& queue);
std::unique_ptr<ActionPlanner> sidekiqPlanner(Session& session, const DescribedQueue& queue);
std::unique_ptr<ActionPlanner> rqPlanner(Session& session, const DescribedQueue& queue);
std::unique_ptr<ActionPlanner> laravelPlanner(Session& session, const DescribedQueue& queue);
std::unique_ptr<ActionPlanner> streamPlanner(Session& session, const DescribedQueue& queue);
std::unique_ptr<ActionPlanner> ownQueuePlanner(Session& session, const DescribedQueue& queue);

} // namespace scoreline::queues
