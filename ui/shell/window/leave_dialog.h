#pragma once

// The confirmation shown before a session ends while an operation is running, or a recording is not saved.

#include <functional>

namespace scoreline::shell {

class WorkspaceWidget;

enum class LeaveKind {
    /// The window can come back to the connection, which keeps its recording.
    ShowRecording,
    LeaveConnection,
    CloseWindow,
};

/// True if an operation would be interrupted, a recording would be lost, or a view offers to clean up first.
[[nodiscard]] bool needsLeaveConfirmation(const WorkspaceWidget& workspace, LeaveKind kind);
/// `go` may delete the workspace.
void confirmLeaving(WorkspaceWidget& workspace, LeaveKind kind, const std::function<void()>& go);

} // namespace scoreline::shell
