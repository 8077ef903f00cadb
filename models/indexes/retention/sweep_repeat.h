#pragma once

// Support for repeating sweeps, shared by the GUI and the CLI.

#include "models/history/mark.h"
#include "models/indexes/retention/sweep.h"

namespace scoreline::indexes {

/// Accepts 1 second to 24 days.
Result<Duration> parseRepeatInterval(const QString& text);

/// Fails if the cutoff cannot advance with the clock.
Result<Done> checkCanRepeat(const SweepPlan& plan);

/// "Each run sweeps members that expired at least 1 h earlier."
QString repeatedCutoffText(const SweepPlan& plan);

/// Previews a confirmed sweep again, with the same cutoff relative to now. Fails on any safety warning
/// that the user has not seen, so the returned plan may be run with Force::Yes.
Task<SweepPlan> previewRepeat(Session& session, SweepPlan confirmed);

struct SweepSchedule {
    /// The pause between runs. nullopt for a single run.
    std::optional<Duration> every;
    qint64 maxRuns = std::numeric_limits<qint64>::max();
    /// For a preview that may have been on screen for a long time.
    bool rechecksPreview = false;
};

/// The state after one run.
struct ScheduledRun {
    qint64 number = 0;
    SweepPlan plan;
    Result<SweepReport> report;
    /// Of all runs so far, with the ending of this one.
    SweepReport total;
    /// True if another run follows. One does after a lost connection, but not after other problems.
    bool repeats = false;
};

/// Runs a confirmed sweep on its schedule, and returns the last run. An error from `afterRun` ends it.
Task<ScheduledRun> runScheduledSweep(Session& session, SweepPlan confirmed, Force force,
                                     SweepSchedule schedule, ProgressControl control,
                                     std::function<Task<Done>(ScheduledRun)> afterRun);

/// For the history charts.
history::Mark markOf(const Session& session, const SweepReport& report);

} // namespace scoreline::indexes
