#pragma once

class QWidget;

namespace scoreline::inline server {
class Clock;
} // namespace scoreline::inline server

namespace scoreline::inline kit {

/// Asks for a time or a plain number, and freezes the clock there. `parent` must not outlive the clock.
void showClockDialog(QWidget* parent, Clock& clock);

} // namespace scoreline::inline kit
