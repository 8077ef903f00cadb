#pragma once

class QWidget;

namespace scoreline::inline kit {

/// Screen readers then read the widget's accessible name when it is shown. Call this before it gets one.
void presentAsNotice(QWidget& widget);
/// For a notice that is in sight already.
void announceAgain(QWidget& notice);

} // namespace scoreline::inline kit
