#pragma once

// Ordinary controls in the product's look. `name` is the object name, by which tests find a control.

#include "ui/kit/theme/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace scoreline::inline kit {

enum class Tone { Calm, Good, Warning, Danger };

Ink inkOf(Tone tone);
/// Selects the widget's style by its tone.
void setTone(QWidget* widget, Tone tone);

/// Never reads its text as markup.
QLabel* plainLabel(const QString& text, const char* look = "");
/// The same, wrapped over as many lines as it needs and selectable.
QLabel* paragraphLabel(const QString& text, const char* look = "");
QPushButton* button(const QString& name, const QString& text, const char* look = "");
QLineEdit* lineEdit(const QString& name, const QString& accessibleName, const QString& placeholder = {});
/// `kind` is panel, bar or card.
QFrame* surface(const char* kind);

/// Widgets side by side. A null pointer stands for stretching space.
QHBoxLayout* row(const QList<QWidget*>& widgets);

/// A menu entry with a tick. The menu is built anew each time, so the tick only shows the state.
void addCheckedAction(QMenu& menu, const QString& label, bool checked, const std::function<void()>& run);
/// The same with a round mark, for one of several entries that exclude each other.
void addChoiceAction(QMenu& menu, const QString& label, bool chosen, const std::function<void()>& run);

/// Text for a tool tip, which Qt would otherwise read as markup.
QString plainToolTip(const QString& text);
/// Text for a menu or a button, where `&` would mark a shortcut.
QString withoutMnemonic(QString text);

} // namespace scoreline::inline kit
