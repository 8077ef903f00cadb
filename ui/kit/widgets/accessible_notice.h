#pragma once

class QWidget;

namespace scoreline::inline kit {

/// Makes screen readers announce the widget's accessible name when it is shown. Call before setting the name.
void presentAsNotice(QWidget& widget);
/// For a notice that is already visible.
void announceAgain(QWidget& notice);

} // namespace scoreline::inline kit
