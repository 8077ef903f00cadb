#include "models/base/async/poller.h"

#include <algorithm>

namespace scoreline::inline base {

using namespace std::chrono_literals;

namespace {
constexpr int restPerWork = 4;
/// A set with huge members is watched at about 250 kB a second.
constexpr qint64 bytesPerMillisecond = 250;
constexpr std::chrono::milliseconds longestRest = 5s;
constexpr std::chrono::milliseconds hurriedRest = 15ms;
} // namespace

Poller::Poller(std::chrono::milliseconds interval) : m_interval(interval)
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this] { read(Origin::Routine); });
}

void Poller::setActive(bool active)
{
    if (std::exchange(m_active, active) == active) {
        return;
    }
    m_timer.stop();
    m_slot.cancel();
    restart();
}

void Poller::setPaused(bool paused)
{
    m_paused = paused;
    hurry();
}

void Poller::restart(Origin origin)
{
    if (m_active) {
        m_behind = true;
        read(origin);
    }
}

void Poller::hurry()
{
    if (!m_active || m_hurried) {
        return;
    }
    m_behind = true;
    m_hurried = true;
    if (!m_slot.isBusy()) {
        m_timer.start(hurriedRest);
    }
}

void Poller::read(Origin origin)
{
    m_timer.stop();
    m_hurried = false;
    m_readTime.start();
    m_startRead(origin);
}

void Poller::scheduleNext()
{
    m_behind = m_hurried;
    if (m_paused && !m_hurried) {
        return;
    }
    const std::chrono::milliseconds earned(m_readTime.elapsed() * restPerWork);
    const std::chrono::milliseconds forSize(m_slot.bytesReceived() / bytesPerMillisecond);
    m_timer.start(m_hurried ? hurriedRest : std::max({m_interval, std::min(earned, longestRest), forSize}));
}

} // namespace scoreline::inline base
