#pragma once

#include "tests/fuzz/parser_targets.h"

namespace scoreline {

/// Reads a recording, and plans its replay without a server.
ParserTarget recordingTarget();
ParserTarget monitorLineTarget();

} // namespace scoreline
