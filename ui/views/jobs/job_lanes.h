#pragma once

#include "models/health/overview/queue_monitor.h"
#include "models/queues/details/backlog.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/jobs/lease_lane.h"

namespace scoreline::views {

/// The timeline lanes of one queue, in its source's order, and the reads that fill them.
class JobLanes {
public:
    struct Snapshot {
        queues::QueueStatus status;
        /// One per lane. The claimed lane uses `leases` instead.
        QList<Density> densities;
        QList<queues::Job> leases;
        /// For the lanes that are drawn from a sample.
        QMap<qsizetype, QString> captions;
    };

    JobLanes(health::QueueMonitor& monitor, std::shared_ptr<queues::JobSource> source);

    Task<Snapshot> read(const TimelineCanvas& canvas);
    void show(const Snapshot& snapshot);
    /// A selected job that is claimed always gets a bar, however many leases there are.
    void setChosen(const std::optional<queues::Job>& job) const;

    [[nodiscard]] QList<Lane*> all() const;

private:
    struct LaneContent {
        Density density;
        QList<queues::Job> leases;
        QString caption;
    };
    struct KeptBacklog {
        queues::Backlog backlog;
        QDeadlineTimer validUntil;
    };

    Task<LaneContent> readLane(qsizetype lane, const TimelineCanvas& canvas);
    Task<queues::Backlog> readBacklogOf(qsizetype lane);

    health::QueueMonitor& m_monitor;
    std::shared_ptr<queues::JobSource> m_source;
    std::vector<std::unique_ptr<Lane>> m_lanes;
    /// The lane sizes at the last read. Before the first, each lane with a key counts as non-empty.
    QList<std::optional<qint64>> m_sizes;
    QHash<qsizetype, KeptBacklog> m_backlogs;
};

} // namespace scoreline::views
