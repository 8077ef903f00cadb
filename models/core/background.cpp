#include "models/core/background.h"

#include <QPointer>

namespace scoreline {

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

} // namespace scoreline
