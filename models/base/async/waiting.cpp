#include "models/base/async/waiting.h"

#include <QTimer>

namespace scoreline::inline base {

Task<Done> sleepFor(std::chrono::milliseconds time)
{
    const Completion<Done> elapsed;
    QTimer::singleShot(time, Qt::PreciseTimer, [elapsed] { elapsed.resolve(Done{}); });
    co_return co_await elapsed;
}

} // namespace scoreline::inline base
