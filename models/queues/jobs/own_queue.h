#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/queues/jobs/job_source.h"

namespace scoreline::queues {

/// A queue in Scoreline's layout, or a plain sorted set that its scripts could work on. A lane's index equals
/// its JobState.
class OwnQueue : public JobSource {
public:
    OwnQueue(Session& session, const KeyFacts& queue);

    Task<QueueStatus> readStatus() override;
    Task<JobPage> readJobs(qsizetype lane, PageRequest request) override;
    Task<Job> readJob(QByteArray id) override;

private:
    QueueKeys m_keys;
};

} // namespace scoreline::queues
