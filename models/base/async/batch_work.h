#pragma once

#include "models/base/async/task.h"
#include "models/base/values/time.h"

#include <stop_token>

// Long operations run in bounded batches, with progress, a throttle and Stop between batches.

namespace scoreline::inline base {

struct Progress {
    /// nullopt until the work has run long enough to measure.
    [[nodiscard]] std::optional<double> perSecond() const;
    [[nodiscard]] std::optional<Duration> timeLeft() const;
    /// "1,500 of 9,000 · 3,200/s · 2 s left"
    [[nodiscard]] QString text() const;

    qint64 done = 0;
    /// nullopt if the total is not known in advance.
    std::optional<qint64> total;
    Duration elapsed{};
};

/// Lets the user watch, throttle and stop a long operation. Every field is optional.
struct ProgressControl {
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress;
    /// Maximum items per second, or 0 for no limit. It is polled while the work waits.
    std::function<qint64()> maxPerSecond;
};

/// The way a long operation ended. If it is incomplete, running it again finishes it.
struct BatchOutcome {
    [[nodiscard]] bool isComplete() const { return !stopped && !interruption; }
    /// The interruption, or a Stopped error. nullopt if the work is complete.
    [[nodiscard]] std::optional<Error> problem() const;

    bool stopped = false;
    /// The error that ended the work after it had changed data.
    std::optional<Error> interruption;
};

struct Batch {
    qint64 handled = 0;
    bool changedData = false;
    bool isLast = false;
    /// Ends the work. Set by a batch that failed after doing part of its work.
    std::optional<Error> failure;
};

using NextBatch = std::function<Task<Batch>()>;

/// Runs `next` until its last batch. The task fails only if no change is known to have been made.
Task<BatchOutcome> runBatches(std::optional<qint64> total, ProgressControl control, NextBatch next);

} // namespace scoreline::inline base
