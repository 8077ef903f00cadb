#include "ui/views/rate_window/limiter_pane.h"

#include <QVBoxLayout>

namespace scoreline::views {

using namespace limiters;

void LimiterPane::setTarget(const std::optional<LimiterKey>& target)
{
    const std::optional<LimiterKey> before = std::exchange(m_target, target);
    const bool isSame = before && target && before->facts.key == target->facts.key &&
                        before->facts.codec == target->facts.codec && before->rule == target->rule;
    if (!isSame) {
        setReading(false);
        targetChanged();
        setReading(m_isShown);
    }
}

void LimiterPane::refresh()
{
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->readSoon();
    }
}

bool LimiterPane::isSettled() const
{
    return std::none_of(m_pollers.begin(), m_pollers.end(), std::mem_fn(&Poller::isBehind));
}

void LimiterPane::showEvent(QShowEvent* /*event*/)
{
    m_isShown = true;
    setReading(true);
}

void LimiterPane::hideEvent(QHideEvent* /*event*/)
{
    m_isShown = false;
    setReading(false);
}

void LimiterPane::setReading(bool reading)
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
