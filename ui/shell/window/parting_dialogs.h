#pragma once

// The question that comes before a session ends with work under way.

#include <functional>

namespace scoreline::shell {

class Workspace;

enum class Parting { LeaveConnection, CloseWindow };

/// True if work would be cut short, or a view offers to put something right first.
[[nodiscard]] bool needsAskingBeforeParting(const Workspace& workspace);
/// `go` may delete the workspace.
void askBeforeParting(Workspace& workspace, Parting parting, const std::function<void()>& go);

} // namespace scoreline::shell
