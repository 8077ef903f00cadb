#pragma once

#include "models/queues/common/job_details.h"
#include "models/queues/records/queue_reader.h"

namespace scoreline::queues {

/// The jobs of the sidekiq-cron gem. It does not store their next times.
Task<ScheduleList> readSidekiqCronJobs(QueueReader& reader, QueueAddress queue);

} // namespace scoreline::queues
