#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/queues/jobs/job_source.h"

namespace scoreline::queues {

/// The queue that this sorted set is a part of. Null if the key is no queue library's. Nothing is read yet.
std::unique_ptr<JobSource> libraryQueueOf(Session& session, const KeyFacts& facts);

} // namespace scoreline::queues
