#pragma once

// What a sweep that repeats needs, in the window and on the command line.

#include "models/history/mark.h"
#include "models/indexes/retention/sweep.h"

namespace scoreline::indexes {

/// From a second to 24 days.
Result<Duration> parseCadence(const QString& text);

/// Fails for a cutoff that no running clock could move along.
Result<Done> checkCanRepeat(const SweepPlan& plan);

/// "Each run takes what expired 1 h or more before it."
QString repeatedCutoffText(const SweepPlan& plan);

/// The sweep that the user agreed to, previewed afresh, with the cutoff as far from now as it was then. It
/// fails on any doubt that the user has not seen, so what it returns may be forced.
Task<SweepPlan> previewRepeat(Session& session, SweepPlan agreed);

/// True for a lost connection, after which the next run may well work.
bool cadenceOutlives(const Error& error);

/// For the history charts.
history::Mark markOf(const Session& session, const SweepReport& report);

} // namespace scoreline::indexes
