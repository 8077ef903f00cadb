#include "ui/views/rate_window/window_pane.h"

#include <QVBoxLayout>

namespace scoreline::views {

using namespace limiters;

void WindowPane::setTarget(const std::optional<RuledKey>& target)
{
    const std::optional<RuledKey> before = std::exchange(m_target, target);
    const bool isSame = before && target && before->facts.key == target->facts.key &&
                        before->facts.codec == target->facts.codec && before->rule == target->rule;
    if (!isSame) {
        setReading(false);
        targetChanged();
        setReading(m_inSight);
    }
}

void WindowPane::refresh()
{
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->hurry();
    }
}

bool WindowPane::isSettled() const
{
    return std::none_of(m_pollers.begin(), m_pollers.end(), std::mem_fn(&Poller::isBehind));
}

void WindowPane::showEvent(QShowEvent* /*event*/)
{
    m_inSight = true;
    setReading(true);
}

void WindowPane::hideEvent(QHideEvent* /*event*/)
{
    m_inSight = false;
    setReading(false);
}

void WindowPane::setReading(bool reading)
{
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->setActive(reading && m_target);
    }
}

QVBoxLayout* paneLayout(QWidget* pane)
{
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(6);
    return layout;
}

} // namespace scoreline::views
