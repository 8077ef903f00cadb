#include "tests/bench/programs/frame_meter.h"

#include <QEvent>
#include <QSocketNotifier>
#include <QWidget>

#include <sys/timerfd.h>
#include <unistd.h>

#include <chrono>

namespace scoreline {
namespace {

constexpr qint64 framePeriod = 1'000'000'000 / 60;

} // namespace

qint64 steadyNanoseconds()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

FrameMeter::FrameMeter(QWidget& picture)
    : m_ticker(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)), m_start(steadyNanoseconds())
{
    const itimerspec pace{.it_interval = {0, framePeriod}, .it_value = {0, framePeriod}};
    if (timerfd_settime(m_ticker, 0, &pace, nullptr) != 0) {
        qFatal("There is no timer for the frames.");
    }
    auto* notifier = new QSocketNotifier(m_ticker, QSocketNotifier::Read, this);
    connect(notifier, &QSocketNotifier::activated, &picture, [this, &picture] {
        if (qint64 ticks = 0; read(m_ticker, &ticks, sizeof ticks) > 0) {
            m_askedFor += ticks;
            picture.update();
        }
    });
    picture.window()->installEventFilter(this);
}

FrameMeter::~FrameMeter()
{
    delete findChild<QSocketNotifier*>();
    close(m_ticker);
}

bool FrameMeter::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::UpdateRequest) {
        return false;
    }
    // This paints all that has changed in the window, and flushes it.
    watched->event(event);
    const qint64 now = steadyNanoseconds();
    while (m_frames.size() < m_askedFor) {
        m_frames.append(now - m_start - (m_frames.size() + 1) * framePeriod);
    }
    return true;
}

} // namespace scoreline
