#pragma once

#include "models/health/capacity/growth.h"
#include "models/history/mark.h"

namespace scoreline::health {

/// One run of whatever removes members.
struct CleanupRun {
    Instant time;
    qint64 removed = 0;
    /// A sweep's count is exact. A drop in the member count is net of inserts.
    bool isSweep = false;
};

/// Scoreline's own sweeps, and the drops in the member count that no sweep explains. Oldest first.
QList<CleanupRun> cleanupRunsIn(const QList<history::Sample>& samples, const QList<history::Mark>& marks);

/// The usual time between runs. `nullopt` for fewer than two.
std::optional<Duration> cadenceOf(const QList<CleanupRun>& runs);

} // namespace scoreline::health
