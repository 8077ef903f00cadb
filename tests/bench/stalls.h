#pragma once

#include <functional>

namespace scoreline {

/// The work of this thread alone, so that a busy machine does not count as a stall.
double threadMilliseconds();

/// The longest stretch between two turns of the event loop, from `start` until `isOver`.
double longestStall(const std::function<void()>& start, const std::function<bool()>& isOver);

} // namespace scoreline
