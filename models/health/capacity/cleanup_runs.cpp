#include "models/health/capacity/cleanup_runs.h"

namespace scoreline::health {

using namespace history;

QList<CleanupRun> cleanupRunsIn(const QList<Sample>& samples, const QList<Mark>& marks)
{
    QList<CleanupRun> sweeps;
    for (const Mark& mark : marks) {
        if (mark.kind == Mark::sweep) {
            sweeps.append({.time = mark.time, .removed = mark.members, .isSweep = true});
        }
    }
    QList<CleanupRun> runs = sweeps;
    for (const Cleanup& fall : cleanupsIn(samples)) {
        const Sample& trough = samples[fall.trough];
        // A sweep is marked when it ends, which may be just after the lowest sample.
        const bool isSwept = std::ranges::any_of(sweeps, [&](const CleanupRun& sweep) {
            return sweep.time >= samples[fall.peak].time && sweep.time <= trough.time + trough.interval;
        });
        if (!isSwept) {
            runs.append({.time = trough.time, .removed = fall.removed});
        }
    }
    std::ranges::sort(runs, {}, &CleanupRun::time);
    return runs;
}

std::optional<Duration> cadenceOf(const QList<CleanupRun>& runs)
{
    const QList<Instant> times = mapped(runs, &CleanupRun::time);
    return medianIntervalBetween(times);
}

} // namespace scoreline::health
