#pragma once

#include "models/server/redis/clock.h"

class QWidget;

namespace scoreline::inline kit {

/// Asks for a time or a plain number, and freezes the clock there. `parent` must not outlive the clock.
void showClockDialog(QWidget* parent, Clock& clock);

} // namespace scoreline::inline kit
