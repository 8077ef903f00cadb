#include "models/jobs/queue_choice.h"

#include "models/jobs/own_queue.h"
#include "models/libraries/library_queues.h"

namespace scoreline {

std::unique_ptr<JobSource> jobSourceFor(Session& session, const KeyFacts& facts)
{
    const bool wasTakenOver = facts.hasQueueLayout && facts.pattern.allowsWrites.value_or(false);
    std::unique_ptr<JobSource> library = wasTakenOver ? nullptr : libraryQueueOf(session, facts);
    return library ? std::move(library) : std::make_unique<OwnQueue>(session, facts);
}

} // namespace scoreline
