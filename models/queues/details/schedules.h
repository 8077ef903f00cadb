#pragma once

#include "models/queues/common/job_details.h"
#include "models/queues/sources/job_source.h"

namespace scoreline::queues {

/// The next to run first. Empty for a library whose schedules Scoreline does not read.
Task<ScheduleList> readSchedulesOf(std::shared_ptr<JobSource> source);

} // namespace scoreline::queues
