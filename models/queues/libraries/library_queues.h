#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/queues/jobs/job_source.h"

namespace scoreline::queues {

/// The library's queue that this sorted set belongs to, or nullptr. Sends no commands.
std::unique_ptr<JobSource> libraryQueueOf(Session& session, const KeyFacts& facts);

} // namespace scoreline::queues
