#pragma once

// The confirmation shown before a session ends while an operation is running.

#include <functional>

namespace scoreline::shell {

class WorkspaceWidget;

enum class LeaveKind { LeaveConnection, CloseWindow };

/// True if an operation would be interrupted, or a view offers to clean up first.
[[nodiscard]] bool needsLeaveConfirmation(const WorkspaceWidget& workspace);
/// `go` may delete the workspace.
void confirmLeaving(WorkspaceWidget& workspace, LeaveKind kind, const std::function<void()>& go);

} // namespace scoreline::shell
