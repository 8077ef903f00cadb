#include "models/jobs/queue_choice.h"

#include "models/jobs/own_queue.h"
#include "models/libraries/library_queues.h"

namespace scoreline {

std::unique_ptr<JobSource> jobSourceFor(Session& session, const KeyFacts& facts)
{
    // A name may only look like a library's. Scoreline's own companion keys settle it.
    std::unique_ptr<JobSource> library = facts.hasQueueLayout ? nullptr : libraryQueueOf(session, facts);
    return library ? std::move(library) : std::make_unique<OwnQueue>(session, facts);
}

} // namespace scoreline
