#include "models/base/async/background.h"

#include <QPointer>

namespace scoreline::inline base {

QThreadPool& backgroundThreads()
{
    static QPointer<QThreadPool> threads;
    if (threads.isNull()) {
        threads = new QThreadPool(QCoreApplication::instance());
        // Work under way ends while the application is still whole.
        qAddPostRoutine([] { threads->waitForDone(); });
    }
    return *threads;
}

} // namespace scoreline::inline base
