#include "ui/widgets/flow_row.h"

#include "ui/widgets/controls.h"

namespace scoreline {
namespace {
constexpr int gap = 8;
} // namespace

FlowRow::FlowRow(const QList<QWidget*>& first, const QList<QWidget*>& second)
    : m_layout(new QBoxLayout(QBoxLayout::LeftToRight, this)), m_first(row(first)), m_second(row(second))
{
    m_first->addStretch();
    m_second->addStretch();
    m_layout->setContentsMargins(0, 0, 0, 0);
    m_layout->setSpacing(gap);
    m_layout->setSizeConstraint(QLayout::SetNoConstraint);
    m_layout->addLayout(m_first, 1);
    m_layout->addLayout(m_second);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

QSize FlowRow::minimumSizeHint() const
{
    return {std::max(m_first->minimumSize().width(), m_second->minimumSize().width()), sizeHint().height()};
}

void FlowRow::resizeEvent(QResizeEvent* /*event*/)
{
    const bool fits = m_first->sizeHint().width() + gap + m_second->sizeHint().width() <= width();
    m_layout->setDirection(fits ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

} // namespace scoreline
