#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/queues/sources/job_source.h"
#include "models/queues/status/status_reader.h"

namespace scoreline::queues {

/// A queue in Scoreline's layout, or a plain sorted set that its scripts could work on. A lane's index equals
/// its JobState.
class OwnQueue : public JobSource {
public:
    OwnQueue(const std::shared_ptr<QueueReader>& reader, const KeyFacts& queue);

    Task<QueueStatus> readStatus() override;
    Task<JobPage> readJobs(qsizetype lane, PageRequest request) override;
    Task<Job> readJob(QByteArray id) override;
    Task<DescribedQueue> describe() override { co_return m_queue; }

private:
    OwnQueue(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue);

    DescribedQueue m_queue;
    QueueKeys m_keys;
    StatusReader m_status;
};

} // namespace scoreline::queues
