#pragma once

#include "models/base/async/task.h"
#include "models/base/store/spool.h"
#include "models/queues/records/found_job.h"

namespace scoreline::queues {

/// Any number of jobs, in the order in which they were added. All but the first megabyte are in a temporary
/// file. A copy has the jobs that were added before it was made.
class FoundJobs {
public:
    Task<Done> append(QList<FoundJob> jobs);

    [[nodiscard]] qint64 size() const { return m_ends.isEmpty() ? 0 : m_ends.last(); }
    /// Fewer at the end.
    [[nodiscard]] Task<QList<FoundJob>> read(qint64 first, qint64 count) const;
    /// From `first` to the end of the batch that it was added with, which bounds their size.
    [[nodiscard]] Task<QList<FoundJob>> readBatch(qint64 first) const;

private:
    std::shared_ptr<Spool> m_spool = std::make_shared<Spool>();
    /// The number of jobs up to the end of each block.
    QList<qint64> m_ends;
};

} // namespace scoreline::queues
