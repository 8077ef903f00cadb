#pragma once

#include "models/queues/common/job_details.h"
#include "models/queues/sources/job_source.h"

namespace scoreline::queues {

/// For a job that was read from the source.
Task<JobDetails> readDetailsOf(std::shared_ptr<JobSource> source, Job job);

} // namespace scoreline::queues
