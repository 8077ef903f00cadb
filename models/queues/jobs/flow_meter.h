#pragma once

#include "models/queues/common/job.h"

namespace scoreline::queues {

/// Rates in jobs per second.
struct Flow {
    /// Net of jobs that stopped being due: retries, and jobs that were rescheduled or cancelled.
    double becomingDue = 0;
    double finishing = 0;
};

/// Measures a queue's rates over its recent reads. Redis stores no count of arrivals, so they are derived
/// from the change in open jobs plus the jobs that finished.
class FlowMeter {
public:
    /// `open` counts the jobs that are due or claimed. An unknown count restarts the measurement.
    void addSample(Instant time, std::optional<qint64> open, std::optional<qint64> finishedSoFar);

    /// nullopt until the samples span two seconds.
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
