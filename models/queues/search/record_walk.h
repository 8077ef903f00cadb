#pragma once

#include "models/base/async/concurrent_task.h"
#include "models/queues/records/field_reader.h"
#include "models/queues/search/key_walk.h"

namespace scoreline::queues {

/// Jobs with the replies to their reads, which are not parsed yet.
struct JobRecords {
    /// Calls `visit` with each job, its record's reply and the reply to the library's own read.
    void forEach(const std::function<void(FoundJob& job, const Reply& record, const Reply& extra)>& visit);

    QList<FoundJob> jobs;
    QList<Result<Reply>> replies;
    /// For each job, the indexes of its two replies, or -1.
    QList<std::pair<qsizetype, qsizetype>> places;
    bool isLast = false;
};

/// Reads the records of the jobs that a KeyWalk lists. It keeps the next batch on its way, so that the server
/// need not wait for the client.
class RecordWalk {
public:
    /// `readsErrors` adds the library's own read of a job's error.
    RecordWalk(Session& session, const DescribedQueue& queue, const CountedKey& key,
               std::shared_ptr<const FieldReader> fields, bool readsErrors);

    /// One call at a time, and none after the last batch or an error.
    Task<JobRecords> next();

private:
    Task<Done> sendBatch();
    Task<JobRecords> readRecordsOf(QList<FoundJob> jobs, bool isLast);

    Session& m_session;
    DescribedQueue m_queue;
    qsizetype m_lane;
    std::shared_ptr<const FieldReader> m_fields;
    bool m_readsErrors;
    std::unique_ptr<KeyWalk> m_walk;
    QList<FoundJob> m_listed;
    bool m_isAllListed = false;
    bool m_isAllSent = false;
    AdaptiveCount m_count;
    std::optional<ConcurrentTask<QList<FoundJob>>> m_nextPage;
    std::deque<ConcurrentTask<JobRecords>> m_sent;
};

} // namespace scoreline::queues
