#pragma once

class QLabel;
class QString;
class QWidget;

namespace scoreline::inline kit {

/// Stands in a layout for a wrapping label whose text ticks, and which takes what width it is given. Each new
/// text of a bare label has the whole window laid out; here only a new height does.
QWidget* holdSteady(QLabel* label);

/// The same for a counter on one line. The label keeps the largest size that it has needed, until its text is
/// empty.
void showCounter(QLabel& label, const QString& text);

} // namespace scoreline::inline kit
