#pragma once

#include "models/base/async/task.h"
#include "models/base/values/time.h"

#include <stop_token>

namespace scoreline::app {

/// The wait between the rounds of `--every`. False, and at once, if the user asks to stop.
Task<bool> waitOut(Duration time, std::stop_token stop);

} // namespace scoreline::app
