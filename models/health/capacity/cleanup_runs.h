#pragma once

#include "models/health/capacity/growth.h"
#include "models/history/mark.h"

namespace scoreline::health {

/// One run of whatever removes members.
struct CleanupRun {
    Instant time;
    qint64 removed = 0;
    /// A sweep's count is exact. A fall of the count is net of what was added meanwhile.
    bool isSweep = false;
};

/// Scoreline's own sweeps, and the falls of the count that no sweep explains. Oldest first.
QList<CleanupRun> cleanupRunsIn(const QList<history::Sample>& samples, const QList<history::Mark>& marks);

/// The usual time from one run to the next. Nothing for fewer than two.
std::optional<Duration> cadenceOf(const QList<CleanupRun>& runs);

} // namespace scoreline::health
