#include "app/cli/interruptible_wait.h"

#include <QDeadlineTimer>
#include <QTimer>

#include <algorithm>

namespace scoreline::app {

using namespace std::chrono_literals;

Task<bool> waitUnlessStopped(Duration time, std::stop_token stop)
{
    // A timer cannot run for more than 24 days.
    constexpr std::chrono::milliseconds maxTimerInterval = 24h;
    const QDeadlineTimer end(std::max<Duration>(time, 0ms), Qt::PreciseTimer);
    Completion<Done> woken;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    timer.setSingleShot(true);
    timer.callOnTimeout([&woken] { woken.resolve(Done{}); });
    // Resumes via the timer, because the code after the wait may destroy the object that requested the stop.
    const std::stop_callback onStop(stop, [&timer] { timer.start(0ms); });
    while (!stop.stop_requested() && !end.hasExpired()) {
        woken = Completion<Done>();
        timer.start(std::min(std::chrono::milliseconds(end.remainingTime()), maxTimerInterval));
        co_await woken;
    }
    co_return !stop.stop_requested();
}

} // namespace scoreline::app
