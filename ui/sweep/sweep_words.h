#pragma once

// What the Sweep tab says about a plan.

#include "models/retention/sweep_preview.h"
#include "ui/widgets/details_panel.h"

namespace scoreline {

/// Whether the user may run the sweep's commands. Empty while that is being asked.
struct Rights {
    QString text;
    Tone tone = Tone::Calm;
};

/// From the answer of findDeniedRules().
Rights rightsOf(const QString& user, const Result<std::optional<QStringList>>& denied);

Details sweepDetails(const SweepPlan& plan, const Rights& rights);

} // namespace scoreline
