#include "models/base/platform/logging.h"

namespace scoreline::inline base {

Q_LOGGING_CATEGORY(connectionLog, "scoreline.connection", QtWarningMsg)
Q_LOGGING_CATEGORY(commandLog, "scoreline.command", QtWarningMsg)
Q_LOGGING_CATEGORY(storeLog, "scoreline.store", QtWarningMsg)
Q_LOGGING_CATEGORY(operationLog, "scoreline.operation", QtWarningMsg)

void enableVerboseLogging()
{
    // Otherwise Qt may write to the system's journal when standard error is not a terminal.
    qputenv("QT_FORCE_STDERR_LOGGING", "1");
    qSetMessagePattern("%{time process} %{category}: %{message}");
    QLoggingCategory::setFilterRules("scoreline.*=true");
}

} // namespace scoreline::inline base
