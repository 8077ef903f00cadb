#include "ui/kit/widgets/flow_layout.h"

#include <QWidget>

namespace scoreline::inline kit {
namespace {

constexpr int gap = 8;

} // namespace

FlowLayout::FlowLayout(const QList<QWidget*>& widgets)
{
    setContentsMargins(0, 0, 0, 0);
    for (QWidget* widget : widgets) {
        if (widget == nullptr) {
            m_firstAtRight = m_items.size();
        } else {
            m_items.append(new QWidgetItem(widget)); // setLayout() gives the widgets their parent.
        }
    }
}

FlowLayout::~FlowLayout()
{
    qDeleteAll(m_items);
}

QLayoutItem* FlowLayout::takeAt(int index)
{
    return index >= 0 && index < m_items.size() ? m_items.takeAt(index) : nullptr;
}

int FlowLayout::heightForWidth(int width) const
{
    const QMargins margins = contentsMargins();
    int height = 0;
    for (const QRect& place : placesIn(width - margins.left() - margins.right())) {
        height = std::max(height, place.y() + place.height());
    }
    return height + margins.top() + margins.bottom();
}

QSize FlowLayout::minimumSize() const
{
    QSize size(0, 0);
    for (const QLayoutItem* item : m_items) {
        size = size.expandedTo(item->sizeHint());
    }
    return size.grownBy(contentsMargins());
}

void FlowLayout::setGeometry(const QRect& area)
{
    QLayout::setGeometry(area);
    const QList<QRect> places = placesIn(contentsRect().width());
    for (qsizetype index = 0; index < m_items.size(); ++index) {
        m_items[index]->setGeometry(places[index].translated(contentsRect().topLeft()));
    }
}

QList<QRect> FlowLayout::placesIn(int width) const
{
    const int lineHeight = minimumSize().shrunkBy(contentsMargins()).height();
    QList<QRect> places;
    QPoint next(0, 0);
    for (const QLayoutItem* item : m_items) {
        const int itemWidth = item->isEmpty() ? 0 : item->sizeHint().width();
        if (itemWidth > 0 && next.x() > 0 && next.x() + itemWidth > width) {
            next = {0, next.y() + lineHeight + gap};
        }
        places.append(QRect(next, QSize(itemWidth, lineHeight)));
        next.rx() += itemWidth > 0 ? itemWidth + gap : 0;
    }
    for (qsizetype index = m_firstAtRight.value_or(places.size()); next.y() == 0 && index < places.size();
         ++index) {
        places[index].translate(width - next.x() + gap, 0);
    }
    return places;
}

} // namespace scoreline::inline kit
