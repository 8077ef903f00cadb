#pragma once

// Standard controls in the product's style. `name` is the object name, by which tests find a control.

#include "ui/kit/theme/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QStyleOption>

namespace scoreline::inline kit {

enum class Tone { Neutral, Good, Warning, Danger };

Colour toneColour(Tone tone);
/// Selects the widget's style by its tone.
void setTone(QWidget* widget, Tone tone);

/// Never interprets its text as markup.
QLabel* plainLabel(const QString& text, const char* look = "");
/// Like plainLabel(), but word-wrapped and selectable.
QLabel* paragraphLabel(const QString& text, const char* look = "");
/// An empty paragraphLabel() for a text that changes.
QLabel* statusLabel(const QString& name, const char* look = "");
QPushButton* button(const QString& name, const QString& text, const char* look = "");
QLineEdit* lineEdit(const QString& name, const QString& accessibleName, const QString& placeholder = {});
/// `kind` is panel, bar or card.
QFrame* surface(const char* kind);

/// Scrolls `content`, which it resizes to fit. It takes no focus unless it has an accessible name.
QScrollArea* scrollArea(QWidget* content, const QString& accessibleName = {});
void setNames(QWidget* widget, const QString& name, const QString& accessibleName);

/// A widget or a layout, with its stretch factor. nullptr is an empty stretch.
struct BoxItem {
    BoxItem(QWidget* part, int factor = 0) : widget(part), stretch(factor) {}
    BoxItem(QLayout* part, int factor = 0) : layout(part), stretch(factor) {}
    BoxItem(std::nullptr_t) : stretch(1) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};

void addItems(QBoxLayout& box, const QList<BoxItem>& items);
QHBoxLayout* row(const QList<BoxItem>& items, int spacing = 8, QMargins margins = {});
/// A spacing of -1 is that of the enclosing layout.
QVBoxLayout* column(const QList<BoxItem>& items, int spacing = -1, QMargins margins = {});

/// The selection and the line below a row, for an item delegate.
void paintRowBackground(QPainter& painter, const QStyleOptionViewItem& option);

/// A checkable menu entry. The menu is rebuilt each time it opens, so the check mark only displays state.
void addCheckedAction(QMenu& menu, const QString& label, bool checked, const std::function<void()>& run);
/// The same with a radio mark, for one of several mutually exclusive entries.
void addChoiceAction(QMenu& menu, const QString& label, bool chosen, const std::function<void()>& run);

/// Text for a tool tip, which Qt would otherwise read as markup.
QString plainToolTip(const QString& text);
/// Text for a menu or a button, where `&` would mark a shortcut.
QString withoutMnemonic(QString text);

} // namespace scoreline::inline kit
