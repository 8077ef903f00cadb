#pragma once

#include <QStackedWidget>

namespace scoreline::inline kit {

/// In place of setCurrentWidget(), which hands the focus to the new page's first button, where Space may
/// write.
inline void turnTo(QStackedWidget& pages, QWidget* page)
{
    if (page != pages.currentWidget() && pages.isAncestorOf(pages.window()->focusWidget())) {
        pages.setFocus();
    }
    pages.setCurrentWidget(page);
}

} // namespace scoreline::inline kit
