#include "models/base/async/waiting.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace scoreline::inline base {

Task<Done> sleepFor(std::chrono::milliseconds time)
{
    const Completion<Done> elapsed;
    QTimer::singleShot(time, Qt::PreciseTimer, [elapsed] { elapsed.resolve(Done{}); });
    co_return co_await elapsed;
}

Task<bool> waitUnlessStopped(Duration time, std::stop_token stop)
{
    // A timer cannot run for more than 24 days.
    constexpr std::chrono::milliseconds maxTimerInterval = std::chrono::hours(24);
    const QDeadlineTimer end(std::max<Duration>(time, std::chrono::milliseconds(0)), Qt::PreciseTimer);
    Completion<Done> woken;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    timer.setSingleShot(true);
    timer.callOnTimeout([&woken] { woken.resolve(Done{}); });
    // Resumes via the timer, because the code after the wait may destroy the object that requested the stop.
    const std::stop_callback onStop(stop, [&timer] { timer.start(std::chrono::milliseconds(0)); });
    while (!stop.stop_requested() && !end.hasExpired()) {
        woken = Completion<Done>();
        timer.start(std::min(std::chrono::milliseconds(end.remainingTime()), maxTimerInterval));
        co_await woken;
    }
    co_return !stop.stop_requested();
}

} // namespace scoreline::inline base
