#pragma once

#include "models/queues/common/queue_status.h"

namespace scoreline::queues {

/// The oldest blocked jobs that are looked at, and how many dependencies of each.
inline constexpr qint64 blockedJobsChecked = 20;
inline constexpr qint64 dependenciesChecked = 5;

/// A job that waits for one that will not finish by itself.
struct BlockedJob {
    QByteArray id;
    QByteArray dependency;
    QByteArray dependencyQueue;
    /// nullopt if the dependency no longer exists.
    std::optional<QByteArray> error;
};

/// `relation` is the library's word for a dependency: "child". `total` counts all jobs in the lane.
QList<QueueProblem> blockedProblem(const QList<BlockedJob>& jobs, const QString& relation, qsizetype lane,
                                   qint64 total);

} // namespace scoreline::queues
