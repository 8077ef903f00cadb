#pragma once

#include "models/base/async/task.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace scoreline::inline base {

/// Not Qt's global pool, because painting sends large fills to that one and waits for them.
QThreadPool& backgroundThreads();

/// A single thread, so that changes to the files keep their order.
QThreadPool& jsonStoreThread();

/// Runs blocking work on another thread. It must touch nothing that the task's owner could destroy meanwhile.
template <typename T>
Task<T> runInBackground(std::function<Result<T>()> work, QThreadPool& threads = backgroundThreads())
{
    const Completion<T> finished;
    threads.start([work, finished] {
        Result<T> result = work();
        if (QCoreApplication* application = QCoreApplication::instance()) {
            QMetaObject::invokeMethod(application,
                                      [finished, done = std::move(result)] { finished.resolve(done); });
        }
    });
    co_return co_await finished;
}

} // namespace scoreline::inline base
