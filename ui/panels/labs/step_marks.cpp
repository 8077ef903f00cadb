#include "ui/panels/labs/step_marks.h"

#include "ui/kit/theme/theme.h"

#include <QPainter>

namespace scoreline::panels {

void StepMarks::setSteps(const QList<bool>& arePassed, qsizetype current)
{
    m_arePassed = arePassed;
    m_current = current;
    update();
}

void StepMarks::paintEvent(QPaintEvent* /*event*/)
{
    const double gap = m_arePassed.size() > 20 ? 1 : 4;
    const double pitch = (width() + gap) / static_cast<double>(std::max<qsizetype>(m_arePassed.size(), 1));
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (qsizetype step = 0; step < m_arePassed.size(); ++step) {
        const double inset = step == m_current ? 0 : 2;
        const Colour open = step == m_current ? Colour::Accent : Colour::Border;
        painter.setBrush(themeColour(m_arePassed[step] ? Colour::Good : open));
        painter.drawRoundedRect(
            QRectF(static_cast<double>(step) * pitch, inset, pitch - gap, height() - 2 * inset), 3, 3);
    }
}

} // namespace scoreline::panels
