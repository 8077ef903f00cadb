#pragma once

#include "models/server/programs/program.h"

namespace scoreline::inline keys {

/// A program and its arguments, with a shell's quoting. A leading `~/` is the home folder.
Result<Program> programOfLine(const QString& line);

/// A line that runs this file, through the interpreter that its name suggests.
QString lineToRun(const QString& path);

} // namespace scoreline::inline keys
