#pragma once

#include "models/base/async/task.h"
#include "models/base/values/time.h"

#include <functional>
#include <stop_token>

// The one shape of long work: bounded batches, with progress, a throttle and Stop between any two.

namespace scoreline::inline base {

struct Progress {
    /// Nothing until the work has run long enough to tell.
    [[nodiscard]] std::optional<double> perSecond() const;
    [[nodiscard]] std::optional<Duration> timeLeft() const;
    /// "1,500 of 9,000 · 3,200/s · 2 s left"
    [[nodiscard]] QString text() const;

    qint64 done = 0;
    /// Nothing if the size of the work is not known beforehand.
    std::optional<qint64> total;
    Duration elapsed{};
};

/// How a user watches long work and holds it back. Each part may be left out.
struct Steering {
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress;
    /// Items a second at most, or 0 for no limit. It is asked again while the work waits.
    std::function<qint64()> mostPerSecond;
};

/// How long work ended. Running it again finishes it.
struct Ending {
    [[nodiscard]] bool isComplete() const { return !stopped && !interruption; }
    /// The interruption, or that it was stopped. Nothing if it is complete.
    [[nodiscard]] std::optional<Error> problem() const;

    bool stopped = false;
    /// What ended the work after it had changed something.
    std::optional<Error> interruption;
};

struct Batch {
    qint64 handled = 0;
    bool changedData = false;
    bool isLast = false;
    /// Ends the work, for a batch that did a part before it failed.
    std::optional<Error> failure;
};

using NextBatch = std::function<Task<Batch>()>;

/// Runs `next` until its last batch. The task fails only if nothing is known to have changed.
Task<Ending> runBatches(std::optional<qint64> total, Steering steering, NextBatch next);

} // namespace scoreline::inline base
