#pragma once

#include "ui/kit/theme/theme.h"

#include <QPainter>
#include <QStyleOption>

namespace scoreline::panels {

/// The rounded shape behind a row of the left panel that is selected, focused or under the pointer.
inline void paintRowHighlight(QPainter& painter, const QStyleOptionViewItem& option)
{
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    if (selected || option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus)) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(selected ? themeColour(Colour::Selection) : themeColour(Colour::Faint, 0.15));
        painter.drawRoundedRect(option.rect.adjusted(0, 1, 0, -1), 6, 6);
    }
}

} // namespace scoreline::panels
