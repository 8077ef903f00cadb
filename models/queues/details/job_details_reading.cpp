#include "models/queues/details/job_details_reading.h"

#include "models/queues/status/library_code.h"

namespace scoreline::queues {

Task<JobDetails> readDetailsOf(std::shared_ptr<JobSource> source, Job job)
{
    const DescribedQueue queue = co_await source->describe();
    co_return co_await queue.code->readJobDetails(source->reader(), queue, job);
}

} // namespace scoreline::queues
