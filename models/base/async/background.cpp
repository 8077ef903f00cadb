#include "models/base/async/background.h"

#include <QPointer>

namespace scoreline::inline base {

QThreadPool& backgroundThreads()
{
    static QPointer<QThreadPool> threads;
    if (threads.isNull()) {
        threads = new QThreadPool(QCoreApplication::instance());
        // Running work must finish before the application is destroyed.
        qAddPostRoutine([] { threads->waitForDone(); });
    }
    return *threads;
}

QThreadPool& jsonStoreThread()
{
    static QPointer<QThreadPool> thread;
    if (thread.isNull()) {
        thread = new QThreadPool(QCoreApplication::instance());
        thread->setMaxThreadCount(1);
        qAddPostRoutine([] { thread->waitForDone(); });
    }
    return *thread;
}

} // namespace scoreline::inline base
