#pragma once

class QWidget;

namespace scoreline::inline kit {

/// Outlines a widget until it loses the focus. Buttons and tabs have no room for a ring, so the style sheet
/// marks them instead.
void showFocusRing(QWidget& widget);

} // namespace scoreline::inline kit
