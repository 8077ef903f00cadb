#pragma once

class QLabel;
class QString;
class QWidget;

namespace scoreline::inline kit {

/// Wraps a word-wrapped label whose text changes often and which takes the width it is given. With a bare
/// label, every new text lays out the whole window; here only a new height does.
QWidget* withStableLayout(QLabel* label);

/// The same for a one-line counter. The label keeps the largest size it has needed until its text is empty.
void showCounter(QLabel& label, const QString& text);

} // namespace scoreline::inline kit
