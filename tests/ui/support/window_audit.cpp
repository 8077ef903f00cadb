#include "tests/ui/support/window_audit.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabBar>
#include <QTest>

#include <algorithm>

namespace scoreline {
namespace {

constexpr qsizetype minLettersOfAClearLabel = 4;

template <typename... Kinds>
bool isA(const QWidget* widget)
{
    return ((qobject_cast<const Kinds*>(widget) != nullptr) || ...);
}

QList<QWidget*> shownIn(const QWidget& parent)
{
    QList<QWidget*> widgets = parent.findChildren<QWidget*>();
    widgets.removeIf([&](const QWidget* widget) {
        return !widget->isVisible() || widget->window() != parent.window() ||
               widget->objectName() == "focusRing";
    });
    return widgets;
}

QString fault(const QWidget* widget, const QString& what)
{
    const QString text = widget->property("text").toString() + widget->accessibleName();
    return QStringLiteral("%1 #%2 \"%3\" %4")
        .arg(widget->metaObject()->className(), widget->objectName(), text.left(40).simplified(), what);
}

QAccessibleInterface& accessible(QWidget* widget)
{
    return *QAccessible::queryAccessibleInterface(widget);
}

bool isControl(const QWidget* widget)
{
    // A header is an item view, and a field's clear button and a tab bar's arrows are buttons.
    const QWidget* parent = widget->parentWidget();
    return isA<QAbstractButton, QLineEdit, QComboBox, QAbstractItemView, QPlainTextEdit, QTabBar>(widget) &&
           !isA<QAbstractItemView, QLineEdit, QTabBar, QMenuBar>(parent) &&
           !widget->testAttribute(Qt::WA_TransparentForMouseEvents);
}

/// It draws something of its own, and Qt knows no role for it or for anything that it is part of.
bool isUnexplainedPicture(QWidget* widget)
{
    for (QWidget* part = widget; part != nullptr; part = part->parentWidget()) {
        if (accessible(part).role() == QAccessible::Chart || isControl(part) || part->inherits("QTextEdit")) {
            return false;
        }
    }
    const QAccessible::Role role = accessible(widget).role();
    if ((role != QAccessible::Client && role != QAccessible::Border) || !shownIn(*widget).isEmpty()) {
        return false;
    }
    const QImage inside = widget->grab(widget->rect().adjusted(8, 8, -8, -8)).toImage();
    QImage blank = inside;
    if (!blank.isNull()) {
        blank.fill(inside.pixelColor(0, 0));
    }
    return widget->width() > 16 && widget->height() > 16 && inside != blank;
}

bool isTerse(QWidget* widget)
{
    const QString letters = accessible(widget).text(QAccessible::Name).remove(QRegularExpression("\\W"));
    const auto* button = qobject_cast<QAbstractButton*>(widget);
    // A dialog's title says what its main button does.
    return button != nullptr && isControl(button) && widget->property("look") != "primary" &&
           (letters.size() < minLettersOfAClearLabel ||
            (button->text().isEmpty() && !button->icon().isNull()));
}

bool isCutOff(const QWidget* widget)
{
    if (const auto* label = qobject_cast<const QLabel*>(widget);
        label != nullptr && !label->text().isEmpty()) {
        return label->wordWrap() ? label->heightForWidth(label->width()) > label->height()
                                 : label->sizeHint().width() > label->width();
    }
    // A chip shortens its text with an ellipsis.
    const bool shortensItself = widget->inherits("scoreline::kit::Chip");
    return isA<QAbstractButton, QTabBar>(widget) && isControl(widget) &&
           (shortensItself ? widget->minimumSizeHint() : widget->sizeHint()).width() > widget->width();
}

bool sticksOut(const QWidget* widget)
{
    const QWidget* parent = widget->parentWidget();
    if (isA<QScrollArea>(parent->parentWidget())) {
        return widget->width() > parent->width();
    }
    // A splitter's handle reaches over its neighbours.
    return !widget->size().isEmpty() && !widget->inherits("QSplitterHandle") &&
           !parent->rect().contains(widget->geometry());
}

/// Judged by the largest parts that hold the one and not the other: `second` is to the right, or below.
bool readsAfter(const QWidget* first, const QWidget* second)
{
    if (first->isAncestorOf(second) || second->isAncestorOf(first)) {
        return first->isAncestorOf(second);
    }
    const auto partApart = [](const QWidget* widget, const QWidget* other) {
        while (!widget->parentWidget()->isAncestorOf(other)) {
            widget = widget->parentWidget();
        }
        return widget->geometry();
    };
    const QRect before = partApart(first, second);
    const QRect after = partApart(second, first);
    return after.left() > before.right() || after.top() > before.bottom();
}

QWidget* pressTab(QWidget& window, Qt::Key key = Qt::Key_Tab)
{
    QTest::keyClick(window.focusWidget() != nullptr ? window.focusWidget() : &window, key);
    return window.focusWidget();
}

} // namespace

QStringList namingFaults(QWidget& window)
{
    QStringList faults;
    for (QWidget* widget : shownIn(window)) {
        const bool isChart = accessible(widget).role() == QAccessible::Chart;
        const bool takesFocus =
            (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
        if ((isChart || takesFocus) && accessible(widget).text(QAccessible::Name).trimmed().isEmpty()) {
            faults.append(fault(widget, "has no name"));
        }
        if (isChart ? accessible(widget).text(QAccessible::Description).isEmpty()
                    : isUnexplainedPicture(widget)) {
            faults.append(fault(widget, "is a picture without a role or a description"));
        }
        if (isTerse(widget) && widget->toolTip().isEmpty()) {
            faults.append(fault(widget, "needs a tool tip"));
        }
    }
    return faults;
}

QStringList fittingFaults(QWidget& window)
{
    QStringList faults;
    for (const QWidget* widget : shownIn(window)) {
        if (isCutOff(widget)) {
            faults.append(fault(widget, "is cut off"));
        }
        if (sticksOut(widget)) {
            faults.append(fault(widget, "sticks out"));
        }
    }
    return faults;
}

QStringList tabFaults(QWidget& window)
{
    QStringList faults;
    QList<QWidget*> stops;
    QWidget* stop = pressTab(window);
    while (stop != nullptr && !stops.contains(stop)) {
        stops.append(stop);
        // No events are handled meanwhile, so only the focus can change how it looks.
        const QImage focused = stop->grab().toImage();
        stop = pressTab(window);
        if (stop != stops.last() && stops.last()->grab().toImage() == focused) {
            faults.append(fault(stops.last(), "shows no focus"));
        }
    }
    if (stop == nullptr || stop != stops.first()) {
        return {fault(stop != nullptr ? stop : &window, "traps Tab")};
    }
    QStringList jumps;
    for (qsizetype index = stops.size() - 1; index >= 0; --index) {
        QWidget* next = stops[(index + 1) % stops.size()];
        if (pressTab(window, Qt::Key_Backtab) != stops[index]) {
            return {fault(next, "does not lead back with Shift+Tab")};
        }
        if (next != stops[index] && !readsAfter(stops[index], next)) {
            jumps.append(fault(next, "comes after " + fault(stops[index], {})));
        }
    }
    // One jump leads from the end to the beginning.
    faults += jumps.size() > 1 ? jumps : QStringList();
    for (QWidget* widget : shownIn(window)) {
        if (isControl(widget) && widget->isEnabled() && !stops.contains(widget)) {
            faults.append(fault(widget, "is not reached by Tab"));
        }
    }
    return faults;
}

} // namespace scoreline
