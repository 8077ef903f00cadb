#include "ui/views/limiter/limiter_pane.h"

#include <QVBoxLayout>

namespace scoreline::views {

using namespace limiters;

void LimiterPane::setTarget(const std::optional<LimiterKey>& target)
{
    const std::optional<LimiterKey> before = std::exchange(m_target, target);
    const bool isSame = before && target && before->facts.key == target->facts.key &&
                        before->facts.codec == target->facts.codec && before->rule == target->rule;
    if (!isSame) {
        restartAround([this] { targetChanged(); });
    }
}

void LimiterPane::restartAround(const std::function<void()>& change)
{
    setReading(false);
    change();
    setReading(m_isShown);
}

void LimiterPane::refresh()
{
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->readSoon();
    }
}

bool LimiterPane::isSettled() const
{
    return std::ranges::none_of(m_pollers, std::mem_fn(&Poller::isBehind));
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
        poller->setActive(reading && canRead());
    }
}

QVBoxLayout* paneLayout(QWidget* pane)
{
    QVBoxLayout* layout = column({}, 6);
    pane->setLayout(layout);
    return layout;
}

} // namespace scoreline::views
