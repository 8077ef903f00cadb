#pragma once

#include "models/queues/sources/job_source.h"
#include "models/queues/status/worker_list.h"

namespace scoreline::queues {

/// The running jobs that are read to see who holds them.
inline constexpr qint64 maxHeldJobsRead = 500;

struct WorkerRow {
    /// Without a name or an address, it stands for the jobs that no listed worker is known to hold.
    QueueWorker worker;
    QList<Job> jobs;
    /// False if only its jobs name it.
    bool isListed = true;
};

struct WorkerTable {
    QList<WorkerRow> rows;
    /// nullopt if the workers cannot be counted.
    std::optional<qint64> connected;
    qint64 running = 0;
    /// What could not be seen, as sentences.
    QStringList remarks;
};

/// Who serves the queue, and what each of them holds.
Task<WorkerTable> readWorkerTable(std::shared_ptr<JobSource> source);

} // namespace scoreline::queues
