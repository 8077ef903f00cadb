#pragma once

#include "app/options/command_line.h"

namespace scoreline::app {

/// What the scripts in packaging/completion read. `words` follow the program's name, and the last is the one
/// being typed. The first line says what may stand there: `files`, `programs` or `words`. Each further line
/// is a word, a tab and its help. It never connects to a server.
QString completionsFor(const QStringList& words, const Syntax& program, const QList<Syntax>& commands);

} // namespace scoreline::app
