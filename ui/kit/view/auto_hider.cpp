#include "ui/kit/view/auto_hider.h"

#include <QEvent>
#include <QLayout>
#include <QWidget>

namespace scoreline::inline kit {

AutoHider::AutoHider(QWidget& view, QWidget& part, int minViewHeight)
    : QObject(&view), m_view(view), m_part(part), m_minViewHeight(minViewHeight)
{
    view.installEventFilter(this);
}

bool AutoHider::eventFilter(QObject* /*watched*/, QEvent* event)
{
    QWidget* viewport = m_view.parentWidget();
    if (event->type() == QEvent::ParentChange && viewport != nullptr) {
        // A view that scrolls keeps its size when the window's height changes.
        viewport->installEventFilter(this);
    }
    if ((event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize) && m_view.isVisible()) {
        const QLayout& layout = *m_view.layout();
        const int partHeight = std::max(m_part.sizeHint().height(), m_part.minimumHeight());
        const int needed = layout.totalHeightForWidth(viewport->width()) +
                           (m_part.isHidden() ? partHeight + layout.spacing() : 0);
        m_part.setHidden(std::max(needed, m_minViewHeight) > viewport->height());
    }
    return false;
}

} // namespace scoreline::inline kit
