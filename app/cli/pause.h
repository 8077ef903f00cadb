#pragma once

#include "models/core/task.h"
#include "models/core/time.h"

#include <stop_token>

namespace scoreline {

/// The wait between the rounds of `--every`. False, and at once, if the user asks to stop.
Task<bool> waitOut(Duration time, std::stop_token stop);

} // namespace scoreline
