#pragma once

#include "models/server/profiles/secrets.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

/// Runs one of the two programs with exactly these arguments, and with the secrets in their variables.
CliRun runWithSecrets(const QString& program, const QStringList& arguments, const Secrets& secrets = {});

/// The names and the content of every file under the folder.
QByteArray allFileContents(const QString& folder);

} // namespace scoreline
