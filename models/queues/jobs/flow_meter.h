#pragma once

#include "models/queues/jobs/job.h"

namespace scoreline::queues {

/// Jobs a second.
struct Flow {
    /// Net of those that went back to wait: retries, and jobs that were rescheduled or cancelled.
    double fallingDue = 0;
    double finishing = 0;
};

/// Measures a queue's rates between its last reads. Redis stores no count of arrivals, so they follow from
/// the change in open work plus what was finished.
class FlowMeter {
public:
    /// `open` is the jobs that are due or claimed. An unknown count starts the measurement anew.
    void note(Instant time, std::optional<qint64> open, std::optional<qint64> finishedSoFar);

    /// Nothing until it has watched for two seconds.
    [[nodiscard]] std::optional<Flow> flow() const;

private:
    struct Reading {
        Instant time;
        qint64 open = 0;
        qint64 finished = 0;
    };

    QList<Reading> m_readings;
};

} // namespace scoreline::queues
