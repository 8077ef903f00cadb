#pragma once

#include "models/queues/sources/job_source.h"
#include "models/queues/status/status_reader.h"

namespace scoreline::queues {

/// One consumer group of a stream. A job is an entry.
class StreamSource : public JobSource {
public:
    StreamSource(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue);

    Task<QueueStatus> readStatus() override;
    Task<JobPage> readJobs(qsizetype lane, PageRequest request) override;
    Task<Job> readJob(QByteArray id) override;
    Task<DescribedQueue> describe() override { co_return m_queue; }

private:
    Task<Reply> readGroup();

    DescribedQueue m_queue;
    StatusReader m_status;
    /// From the last status.
    std::optional<qint64> m_lag;
};

} // namespace scoreline::queues
