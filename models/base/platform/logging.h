// What --verbose prints. Never log a command's arguments or a reply, because they may hold a secret.
#pragma once

#include <QLoggingCategory>

namespace scoreline::inline base {

Q_DECLARE_LOGGING_CATEGORY(connectionLog)
Q_DECLARE_LOGGING_CATEGORY(commandLog)
Q_DECLARE_LOGGING_CATEGORY(storeLog)
Q_DECLARE_LOGGING_CATEGORY(operationLog)

/// Writes every category to standard error.
void enableVerboseLogging();

} // namespace scoreline::inline base
