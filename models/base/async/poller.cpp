#include "models/base/async/poller.h"

#include <algorithm>

namespace scoreline::inline base {

namespace {
constexpr int delayPerReadTime = 4;
/// Limits polling of a set with huge members to about 250 kB a second.
constexpr qint64 bytesPerMillisecond = 250;
constexpr std::chrono::milliseconds maxPollDelay = 5s;
constexpr std::chrono::milliseconds readSoonDelay = 15ms;
} // namespace

Poller::Poller(std::chrono::milliseconds interval) : m_interval(interval)
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this] { read(m_readRequested ? Origin::Routine : Origin::Background); });
}

void Poller::setActive(bool active, Origin origin)
{
    if (std::exchange(m_active, active) == active) {
        return;
    }
    m_timer.stop();
    m_slot.cancel();
    restart(origin);
}

void Poller::setPaused(bool paused)
{
    if (std::exchange(m_paused, paused) != paused) {
        readSoon();
    }
}

void Poller::restart(Origin origin)
{
    if (m_active) {
        m_behind = true;
        read(origin);
    }
}

void Poller::readSoon()
{
    if (!m_active || m_readRequested) {
        return;
    }
    m_behind = true;
    m_readRequested = true;
    if (!m_slot.isBusy()) {
        m_timer.start(readSoonDelay);
    }
}

void Poller::read(Origin origin)
{
    m_timer.stop();
    m_readRequested = false;
    m_readTime.start();
    m_startRead(origin);
}

void Poller::scheduleNext()
{
    m_behind = m_readRequested;
    if (m_paused && !m_readRequested) {
        return;
    }
    const std::chrono::milliseconds forReadTime(m_readTime.elapsed() * delayPerReadTime);
    const std::chrono::milliseconds forSize(m_slot.bytesReceived() / bytesPerMillisecond);
    m_timer.start(m_readRequested ? readSoonDelay
                                  : std::max({m_interval, std::min(forReadTime, maxPollDelay), forSize}));
}

} // namespace scoreline::inline base
