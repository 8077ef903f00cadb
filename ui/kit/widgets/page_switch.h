#pragma once

#include <QStackedWidget>

namespace scoreline::inline kit {

/// Replaces setCurrentWidget(), which focuses the new page's first button, where Space could trigger a write.
inline void switchToPage(QStackedWidget& pages, QWidget* page)
{
    if (page != pages.currentWidget() && pages.isAncestorOf(pages.window()->focusWidget())) {
        pages.setFocus();
    }
    pages.setCurrentWidget(page);
}

} // namespace scoreline::inline kit
