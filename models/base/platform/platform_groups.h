#pragma once

class QProcess;

// Process groups: the part of the platform code that a worker needs.

namespace scoreline::inline base {

/// Shields the child from the terminal's Ctrl+C, and lets signalProcessGroup() reach its descendants. Call it
/// after killWithParent() and before start().
void useOwnProcessGroup(QProcess& child);

enum class StopSignal { Terminate, Kill };

/// Does nothing unless the child is running.
void signalProcessGroup(const QProcess& child, StopSignal stopSignal);

} // namespace scoreline::inline base
