#pragma once

// Where each operating system keeps the programs that Scoreline starts.

#include <QString>

namespace scoreline::inline base {

/// The program's path, from PATH or from the package manager's usual folders. Empty if there is none.
QString findProgram(const QString& name);

/// A sentence that explains how to install a Redis server on this system.
QString howToInstallServer();

} // namespace scoreline::inline base
