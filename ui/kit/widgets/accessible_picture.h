#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace scoreline::inline kit {

/// Presents a painted widget to screen readers as a chart. `describe` says what it shows, and runs only when
/// one of them asks. Call this before the widget gets its accessible name, which makes Qt settle on a role.
void presentAsPicture(QWidget& widget, std::function<QString()> describe);

} // namespace scoreline::inline kit
