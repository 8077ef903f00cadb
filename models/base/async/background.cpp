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

} // namespace scoreline::inline base
