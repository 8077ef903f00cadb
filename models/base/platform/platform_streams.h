#pragma once

// Streams to child processes, which differ between operating systems.

#include "models/base/error.h"

class QProcess;

namespace scoreline::inline base {

/// Starts the child with one end of a socket pair as its standard input and output, and gives the other end,
/// which the caller must close. Unlike a pipe, TLS can run over it; unlike a port, nobody else can reach it.
/// The child has no terminal to ask on. On Linux it ends when this program does.
Result<qintptr> startOnSocket(QProcess& child);

} // namespace scoreline::inline base
