#pragma once

// What the Sweep tab says about a plan.

#include "models/retention/sweep_preview.h"
#include "ui/widgets/details_panel.h"

namespace scoreline {

Details sweepDetails(const SweepPlan& plan);

/// Asks for the decision. With doubts, the user has to tick that they were read.
void confirmSweep(QWidget* parent, const SweepPlan& plan, const std::function<void(Force)>& onConfirmed);

} // namespace scoreline
