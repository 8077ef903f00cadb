#pragma once

#include "models/retention/sweep_preview.h"

#include <stop_token>

namespace scoreline {

inline constexpr qint64 sweepBatchSize = 500;

struct SweepReport {
    [[nodiscard]] qint64 handled() const { return unlisted + skipped + unknown; }
    [[nodiscard]] bool isComplete() const { return !stopped && !interruption; }

    /// The counts as sentences.
    [[nodiscard]] QString summary() const;

    qint64 selected = 0;
    qint64 unlisted = 0;
    qint64 recordsDeleted = 0;
    /// Members whose expiry moved, that another client removed, or that do not fit the mapping.
    qint64 skipped = 0;
    /// Members whose record the user may not touch. They stay listed.
    qint64 unknown = 0;
    bool stopped = false;
    /// What ended the sweep after it had changed something. Running it again finishes it.
    std::optional<Error> interruption;
};

using SweepProgress = std::function<void(const SweepReport&)>;

/// Sweeps at most `plan.selected` members, in atomic batches. `stop` takes effect between two batches.
/// The task fails only if nothing is known to have changed.
Task<SweepReport> runSweep(Session& session, SweepPlan plan, Force force, std::stop_token stop = {},
                           SweepProgress onProgress = {});

} // namespace scoreline
