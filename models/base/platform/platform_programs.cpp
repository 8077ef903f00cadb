#include "models/base/platform/platform_programs.h"

#include "models/base/error.h"

#include <QStandardPaths>

namespace scoreline::inline base {

QString findProgram(const QString& name)
{
    const QString onPath = QStandardPaths::findExecutable(name);
#ifdef Q_OS_MACOS
    // A program that was not started from a shell does not have Homebrew on its PATH.
    if (onPath.isEmpty()) {
        return QStandardPaths::findExecutable(name, {"/opt/homebrew/bin", "/usr/local/bin"});
    }
#endif
    return onPath;
}

QString howToInstallServer()
{
#ifdef Q_OS_MACOS
    return tr("\"brew install redis\" installs one without starting a service.");
#else
    return tr(
        "On Debian or Ubuntu, \"sudo apt install redis-tools\" installs one without starting a service.");
#endif
}

} // namespace scoreline::inline base
