#pragma once

#include <QString>

class QWidget;

namespace scoreline::shell {

/// Shows the built-in copy of the manual beside the window. `page` is a path in the repository, and may end
/// in a heading's anchor.
void showManual(QWidget* window, const QString& page);

} // namespace scoreline::shell
