#pragma once

#include "models/queues/jobs/job_source.h"

namespace scoreline::queues {

/// The queue that the key belongs to: a recognised library's, or else one in Scoreline's own layout.
std::unique_ptr<JobSource> jobSourceFor(Session& session, const KeyFacts& facts);

} // namespace scoreline::queues
