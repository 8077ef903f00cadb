#pragma once

#include "models/jobs/job_source.h"
#include "models/keys/key_facts.h"

namespace scoreline {

/// The queue that this sorted set is a part of. Null if the key is no queue library's. Nothing is read yet.
std::unique_ptr<JobSource> libraryQueueOf(Session& session, const KeyFacts& facts);

} // namespace scoreline
