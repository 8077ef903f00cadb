#include "tests/bench/stalls.h"

#include <QEventLoop>
#include <QTimer>

#include <ctime>

namespace scoreline {

double threadMilliseconds()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

double longestStall(const std::function<void()>& start, const std::function<bool()>& isOver)
{
    double longest = 0;
    double last = threadMilliseconds();
    QEventLoop loop;
    QTimer turn;
    turn.setTimerType(Qt::PreciseTimer);
    turn.callOnTimeout([&] {
        const double now = threadMilliseconds();
        longest = std::max(longest, now - std::exchange(last, now));
        if (isOver()) {
            loop.quit();
        }
    });
    turn.start(1);
    start();
    loop.exec();
    return longest;
}

} // namespace scoreline
