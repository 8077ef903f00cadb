#pragma once

#include "models/queues/records/found_job.h"
#include "models/queues/search/job_filter.h"

namespace scoreline::queues {

/// Lists every job of one key in pages, the newest first where the key has an order. Jobs may come and go
/// meanwhile: one that stays in its place is listed.
class KeyWalk {
public:
    KeyWalk() = default;
    Q_DISABLE_COPY_MOVE(KeyWalk)
    virtual ~KeyWalk() = default;

    /// Sets only each job's item, and for a stream also its id, time and payload. A page may be empty.
    virtual Task<QList<FoundJob>> nextPage() = 0;
    [[nodiscard]] bool isFinished() const { return m_isFinished; }

protected:
    void setFinished(bool isFinished) { m_isFinished = isFinished; }

private:
    bool m_isFinished = false;
};

struct CountedKey {
    SearchedKey searched;
    /// nullopt for a stream that does not report its lag.
    std::optional<qint64> jobs;
    /// In a sorted set: the members above the range.
    qint64 above = 0;
    /// In a stream: the id of the group's last delivered entry.
    QByteArray lastDelivered;
};

/// One round trip. Each key has its own outcome.
Task<QList<Result<CountedKey>>> countKeys(Session& session, DescribedQueue queue, QList<SearchedKey> keys);

std::unique_ptr<KeyWalk> walkOver(Session& session, const DescribedQueue& queue, const CountedKey& key);

} // namespace scoreline::queues
