#pragma once

#include <QProcessEnvironment>

namespace scoreline {

/// A file of the repository: `tests/fixtures/expected.tsv`.
QString sourcePath(const QString& name);

/// One of the built programs.
QString programPath(const QString& name);

/// For running the programs in tests/peers: Node.js finds the libraries that scripts/setup installed.
QProcessEnvironment peerEnvironment();

/// The interpreter that sees the distribution's Python packages, which the first one on PATH may not.
QString systemPython();

} // namespace scoreline
