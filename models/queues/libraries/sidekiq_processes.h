#pragma once

#include "models/queues/libraries/job_snapshot.h"

namespace scoreline::queues {

/// Sidekiq's queues and live processes, as its own sets list them.
struct SidekiqProcesses {
    struct Process {
        QByteArray identity;
        QList<QByteArray> queues;
        double heartbeat = 0;
        bool isQuiet = false;
        bool isFull = false;
    };

    /// Adds the findings that affect these queues. `now` is in milliseconds.
    void checkHealth(QueueHealth& health, const QList<QByteArray>& relevantQueues, double now) const;

    Result<QList<QByteArray>> queues;
    /// Only Sidekiq Pro pauses queues.
    Result<QList<QByteArray>> paused;
    Result<QList<Process>> processes;
};

/// Two round trips.
Task<SidekiqProcesses> readSidekiqProcesses(QueueReader& reader, QByteArray prefix);

} // namespace scoreline::queues
