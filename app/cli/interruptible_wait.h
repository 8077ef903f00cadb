#pragma once

#include "models/base/async/task.h"
#include "models/base/values/time.h"

#include <stop_token>

namespace scoreline::app {

/// Waits between the rounds of `--every`. Returns false immediately if the user asks to stop.
Task<bool> waitUnlessStopped(Duration time, std::stop_token stop);

} // namespace scoreline::app
