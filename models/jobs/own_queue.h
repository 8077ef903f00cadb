#pragma once

#include "models/jobs/job_source.h"
#include "models/jobs/queue_layout.h"
#include "models/keys/key_facts.h"

namespace scoreline {

/// A queue in Scoreline's layout, or a plain set that its scripts could work on. A lane's number is its
/// state.
class OwnQueue : public JobSource {
public:
    OwnQueue(Session& session, const KeyFacts& queue);

    Task<QueueStatus> readStatus() override;
    Task<JobPage> readJobs(qsizetype lane, PageRequest request) override;
    Task<Job> readJob(QByteArray id) override;

private:
    QueueKeys m_keys;
};

} // namespace scoreline
