#include "ui/kit/widgets/reading_order.h"

#include "ui/kit/widgets/focus_ring.h"

#include <QAbstractButton>
#include <QFormLayout>
#include <QGridLayout>
#include <QScrollArea>
#include <QScrollBar>

#include <algorithm>

namespace scoreline::inline kit {
namespace {

/// Row and column.
std::pair<int, int> cellOf(const QLayout& layout, int index)
{
    std::pair cell(index, 0);
    if (const auto* grid = qobject_cast<const QGridLayout*>(&layout)) {
        int span = 0;
        grid->getItemPosition(index, &cell.first, &cell.second, &span, &span);
    } else if (const auto* form = qobject_cast<const QFormLayout*>(&layout)) {
        QFormLayout::ItemRole role = QFormLayout::LabelRole;
        form->getItemPosition(index, &cell.first, &role);
        cell.second = role;
    }
    return cell;
}

QList<QWidget*> placedBy(const QLayout& layout)
{
    QMultiMap<std::pair<int, int>, QLayoutItem*> items;
    for (int index = 0; index < layout.count(); ++index) {
        items.insert(cellOf(layout, index), layout.itemAt(index));
    }
    QList<QWidget*> widgets;
    for (QLayoutItem* item : std::as_const(items)) {
        if (item->widget() != nullptr) {
            widgets.append(item->widget());
        } else if (item->layout() != nullptr) {
            widgets += placedBy(*item->layout());
        }
    }
    return widgets;
}

/// Children that are in no layout, such as a splitter's, come last, sorted by position.
QList<QWidget*> childrenInOrder(const QWidget& parent)
{
    const QList<QWidget*> placed =
        parent.layout() != nullptr ? placedBy(*parent.layout()) : QList<QWidget*>();
    QList<QWidget*> others = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    others.removeIf([&](QWidget* child) { return child->isWindow() || placed.contains(child); });
    std::ranges::sort(others, {}, [](const QWidget* child) { return std::pair(child->y(), child->x()); });
    return placed + others;
}

void addWithDescendants(QWidget* widget, QList<QWidget*>& order)
{
    order.append(widget);
    if (widget->isVisible()) {
        for (QWidget* child : childrenInOrder(*widget)) {
            addWithDescendants(child, order);
        }
    }
}

bool takesTab(const QWidget& widget)
{
    // A scroll area needs the focus only if it can scroll.
    const auto* area = qobject_cast<const QScrollArea*>(&widget);
    // Qt tabs to only one button of a group, as for radio buttons, but ours look like ordinary buttons.
    const auto* button = qobject_cast<const QAbstractButton*>(&widget);
    const bool isStop =
        (widget.focusPolicy() & Qt::TabFocus) != 0 || (button != nullptr && button->group() != nullptr);
    return widget.isVisible() && widget.isEnabled() && isStop && widget.focusProxy() == nullptr &&
           (area == nullptr || area->verticalScrollBar()->maximum() > 0);
}

} // namespace

bool stepInReadingOrder(QWidget& root, bool forwards)
{
    QList<QWidget*> order;
    addWithDescendants(&root, order);
    if (!forwards) {
        std::ranges::reverse(order);
    }
    const QWidget* current = root.window()->focusWidget();
    // If the focus is inside a hidden widget, start from that widget.
    while (current != nullptr && !order.contains(current)) {
        current = current->parentWidget();
    }
    const qsizetype start = order.indexOf(current);
    for (qsizetype step = 1; step <= order.size(); ++step) {
        if (QWidget* next = order[(start + step) % order.size()]; takesTab(*next)) {
            next->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
            showFocusRing(*next);
            return true;
        }
    }
    return false;
}

} // namespace scoreline::inline kit
