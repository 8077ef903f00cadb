#pragma once

#include "models/queues/sources/job_source.h"

namespace scoreline::queues {

/// The newest finished jobs whose records are read, in each lane.
inline constexpr qint64 maxJobsTimed = 5000;
/// Throughput is measured over at most this long.
inline constexpr std::chrono::minutes throughputPeriod{5};

struct Percentiles {
    Duration median{};
    Duration p99{};
    /// The number of jobs that they are from. If it is 0, they mean nothing.
    qint64 jobs = 0;
};

/// Of each job's last attempt.
struct WaitAndRun {
    /// The name, the number of jobs and the four times.
    [[nodiscard]] QStringList cells() const;

    QByteArray name;
    Percentiles wait;
    Percentiles run;
};

struct JobTimes {
    /// By name, after a row for all jobs if there are several names.
    [[nodiscard]] QList<WaitAndRun> rows() const;
    /// The throughput and the forecast, as sentences.
    [[nodiscard]] QString text() const;

    WaitAndRun all;
    /// The commonest name first.
    QList<WaitAndRun> byName;
    /// nullopt if the library keeps no trace of the jobs that have finished.
    std::optional<double> finishedPerSecond;
    Duration period{};
    /// Set if more jobs have finished in that period than were added.
    std::optional<Duration> emptyIn;
};

/// From what the library has stored: the records of finished jobs, and BullMQ's events.
Task<JobTimes> readJobTimes(std::shared_ptr<JobSource> source);

} // namespace scoreline::queues
