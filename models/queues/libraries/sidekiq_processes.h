#pragma once

#include "models/queues/libraries/sighting.h"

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

    /// Adds what bears on the jobs of these queues. `now` is in milliseconds.
    void survey(Outlook& outlook, const QList<QByteArray>& concerned, double now) const;

    Result<QList<QByteArray>> queues;
    /// Only Sidekiq Pro pauses queues.
    Result<QList<QByteArray>> paused;
    Result<QList<Process>> processes;
};

/// Two round trips.
Task<SidekiqProcesses> readSidekiqProcesses(QueueReader& reader, QByteArray prefix);

} // namespace scoreline::queues
