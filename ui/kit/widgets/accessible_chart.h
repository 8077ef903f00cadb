#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace scoreline::inline kit {

/// Presents a painted widget to screen readers as a chart. `describe` returns its description, and runs only
/// on request. Call this before setting the accessible name, which fixes the widget's role.
void presentAsChart(QWidget& widget, std::function<QString()> describe);

} // namespace scoreline::inline kit
