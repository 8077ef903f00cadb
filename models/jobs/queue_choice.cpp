#include "models/jobs/queue_choice.h"

#include "models/jobs/own_queue.h"

namespace scoreline {

std::unique_ptr<JobSource> jobSourceFor(Session& session, const KeyFacts& facts)
{
    return std::make_unique<OwnQueue>(session, facts);
}

} // namespace scoreline
