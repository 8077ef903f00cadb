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

/// True for a lost connection, after which the next run may succeed.
bool canRepeatAfter(const Error& error);

/// For the history charts.
history::Mark markOf(const Session& session, const SweepReport& report);

} // namespace scoreline::indexes
