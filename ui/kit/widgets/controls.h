#pragma once

// Standard controls in the product's style. `name` is the object name, by which tests find a control.

#include "ui/kit/theme/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace scoreline::inline kit {

enum class Tone { Neutral, Good, Warning, Danger };

Colour toneColour(Tone tone);
/// Selects the widget's style by its tone.
void setTone(QWidget* widget, Tone tone);

/// Never interprets its text as markup.
QLabel* plainLabel(const QString& text, const char* look = "");
/// Like plainLabel(), but word-wrapped and selectable.
QLabel* paragraphLabel(const QString& text, const char* look = "");
QPushButton* button(const QString& name, const QString& text, const char* look = "");
QLineEdit* lineEdit(const QString& name, const QString& accessibleName, const QString& placeholder = {});
/// `kind` is panel, bar or card.
QFrame* surface(const char* kind);

/// Widgets side by side. nullptr adds a stretch.
QHBoxLayout* row(const QList<QWidget*>& widgets);

/// A checkable menu entry. The menu is rebuilt each time it opens, so the check mark only displays state.
void addCheckedAction(QMenu& menu, const QString& label, bool checked, const std::function<void()>& run);
/// The same with a radio mark, for one of several mutually exclusive entries.
void addChoiceAction(QMenu& menu, const QString& label, bool chosen, const std::function<void()>& run);

/// Text for a tool tip, which Qt would otherwise read as markup.
QString plainToolTip(const QString& text);
/// Text for a menu or a button, where `&` would mark a shortcut.
QString withoutMnemonic(QString text);

} // namespace scoreline::inline kit
