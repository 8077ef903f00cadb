#pragma once

class QProcess;

// Process groups: the part of the platform code that a worker needs.

namespace scoreline::inline base {

/// Keeps the terminal's Ctrl+C from the child, and lets endGroupOf() reach what the child starts. Call it
/// after endWithThisProgram() and before start().
void giveOwnGroup(QProcess& child);

enum class Firmness { Ask, Kill };

/// Does nothing unless the child is running.
void endGroupOf(const QProcess& child, Firmness firmness);

} // namespace scoreline::inline base
