#pragma once

class QLabel;
class QWidget;

namespace scoreline {

/// Stands in a layout for a wrapping label whose text ticks, and which takes what width it is given. Each new
/// text of a bare label has the whole window laid out; here only a new height does.
QWidget* holdSteady(QLabel* label);

} // namespace scoreline
