#pragma once

#include "models/traces/replay/replay.h"
#include "models/training/labs/lab_run.h"

namespace scoreline::training {

/// Performs a step while the lab's keys are recorded, and replays the recording.
Task<std::shared_ptr<traces::Replay>> performWithTrace(LabRun& run, qsizetype step, StudentWork work);

} // namespace scoreline::training
