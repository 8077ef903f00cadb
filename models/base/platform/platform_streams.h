#pragma once

// Streams to child processes, which differ between operating systems.

#include "models/base/error.h"

class QProcess;

namespace scoreline::inline base {

/// Starts the child with one end of a socket pair as its standard input and output, and returns the other
/// end, which the caller must close. Unlike a pipe, it can carry TLS; unlike a port, nobody else can reach
/// it. The child has no terminal to prompt on. On Linux it exits with this program.
Result<qintptr> startOnSocket(QProcess& child);

} // namespace scoreline::inline base
