#include "models/core/waiting.h"

#include <QTimer>

namespace scoreline {

Task<Done> sleepFor(std::chrono::milliseconds time)
{
    const Completion<Done> elapsed;
    QTimer::singleShot(time, Qt::PreciseTimer, [elapsed] { elapsed.resolve(Done{}); });
    co_return co_await elapsed;
}

} // namespace scoreline
