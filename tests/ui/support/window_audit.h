#pragma once

#include <QStringList>

class QWidget;

namespace scoreline {

// Each gives a line for every fault in what a window or a dialog shows now.

/// Controls and pictures that a screen reader cannot name or describe, and terse buttons with no tool tip.
QStringList namingFaults(QWidget& window);
/// Text that is cut off, and widgets that stick out of their parents.
QStringList fittingFaults(QWidget& window);
/// Presses Tab all the way round, and back. Finds controls that are missed, are out of reading order or show
/// no focus, and traps.
QStringList tabFaults(QWidget& window);

} // namespace scoreline
