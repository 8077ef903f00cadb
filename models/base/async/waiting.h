#pragma once

#include "models/base/async/task_slot.h"
#include "models/base/values/time.h"

#include <QEventLoop>

#include <stop_token>

namespace scoreline::inline base {

Task<Done> sleepFor(std::chrono::milliseconds time);

/// Returns false, at once, if the user asks to stop.
Task<bool> waitUnlessStopped(Duration time, std::stop_token stop);

/// Spins an event loop until the task ends. For the command line and tests; the window never waits.
template <typename T>
Result<T> runToEnd(Task<T> task, Origin origin = Origin::User)
{
    std::optional<Result<T>> outcome;
    QEventLoop loop;
    TaskSlot slot;
    slot.start(
        std::move(task),
        [&](Result<T> result) {
            outcome = std::move(result);
            loop.quit();
        },
        origin);
    while (!outcome) {
        loop.exec();
    }
    return *std::move(outcome);
}

} // namespace scoreline::inline base
