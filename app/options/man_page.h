#pragma once

#include "app/options/command_line.h"

namespace scoreline::app {

/// The program's manual page, in roff.
QString manPage(const Syntax& program, const QList<Syntax>& commands);

} // namespace scoreline::app
